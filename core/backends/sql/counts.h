#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"
#include "core/store/surveyor.h"

// The queries behind the summary. See Store for what each promises.
namespace ledgerdesk {

Result<std::optional<IdLayout>> readIdLayout(Connection& connection, const LedgerSql& sql, qint64 tailRows);
Result<Slice> countSlice(Connection& connection, const LedgerSql& sql, const CountQuery& query, Instant now);
Result<Slice> recountRows(Connection& connection, const LedgerSql& sql, const KnownClaims& claims, Duration grain,
                          Instant now);
Result<Slice> countLogged(Connection& connection, const LedgerSql& sql, const CountQuery& query, Instant now);

Result<QList<Frequent>> mostDuplicated(Connection& connection, const LedgerSql& sql, const FrequentQuery& query,
                                       Instant now);
/// Gives each run the duplicates that are recorded for its key in other rows.
Result<> fillLoggedDuplicates(Connection& connection, const LedgerSql& sql, Runs& runs, Instant now);

} // namespace ledgerdesk
