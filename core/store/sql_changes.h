#pragma once

#include "core/sql/connection.h"
#include "core/store/ledger_sql.h"

namespace ledgerdesk {

/// The statement that makes a release or a mark on these rows.
QString repairStatement(const LedgerSql& sql, const RepairHeader& header, const QList<Row>& identities, Instant now);

/// Refuses a repair that the table or the role does not allow.
Result<> checkRights(const Ledger& ledger, const RepairHeader& header, const WriteRights& rights);

/// Store::change, on a connection that may write and whose audit table is there.
Result<> changeRows(Connection& connection, const LedgerSql& sql, const Batch& batch, const WriteRights& rights);

Result<Instant> readClock(Connection& connection);

} // namespace ledgerdesk
