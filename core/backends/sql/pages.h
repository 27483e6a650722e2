#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"

// Reading many runs, a batch at a time. See Reader's page() and each() for what they promise.
namespace ledgerdesk {

struct RunsInRange {
    Filter filter;
    IdSpan ids;
    qint64& batch; ///< How many rows to read at once. It is fitted to their size, for the next range too.
};

Result<Runs> readRunPage(Connection& connection, const LedgerSql& sql, const PageQuery& query, Instant now);
/// `store` reads again the rows whose values were cut.
Result<> eachRunIn(Reader& store, Connection& connection, const LedgerSql& sql, const RunsInRange& range, Instant now,
                   const std::function<Result<>(const Run&)>& take);

} // namespace ledgerdesk
