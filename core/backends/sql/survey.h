#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"
#include "core/store/surveyor.h"

namespace ledgerdesk {

// The scans behind the overview and the health checks. See Store for what each promises.

Result<QList<Frequent>> countErrors(Connection& connection, const LedgerSql& sql, const FrequentQuery& query,
                                    Instant now);
Result<QList<Frequent>> mostRepeated(Connection& connection, const LedgerSql& sql, const FrequentQuery& query,
                                     Instant now);

Result<QList<Row>> readRecentKeys(Connection& connection, const LedgerSql& sql, qint64 limit);
Result<QList<Row>> readOddKeys(Connection& connection, const LedgerSql& sql, const OddKeyQuery& query);

/// The rows of `source` with the highest `count`, each named by its `parts`.
Result<QList<Frequent>> readFrequent(Connection& connection, const QString& preamble, const QStringList& parts,
                                     const QString& count, const QString& source, qint64 limit);

} // namespace ledgerdesk
