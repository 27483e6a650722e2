#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"
#include "core/store/changer.h"

namespace ledgerdesk {

/// Looks runs up as they are now, together with every other row of their keys.
Result<QList<CurrentRun>> readCurrentRuns(Connection& connection, const LedgerSql& sql, const QList<RunRef>& runs,
                                          const CurrentRunsQuery& query, const WriteRights& rights, Instant now);

/// The same, and locks those rows until the transaction ends. Rows that others hold are reported, not waited for.
Result<QList<CurrentRun>> lockCurrentRuns(Connection& connection, const LedgerSql& sql, const Batch& batch,
                                          const WriteRights& rights, Instant now);

} // namespace ledgerdesk
