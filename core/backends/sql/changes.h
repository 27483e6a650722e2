#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"
#include "core/store/changer.h"

namespace ledgerdesk {

/// What would be sent for these rows, for people to read.
QString exampleStatements(const LedgerSql& sql, const QList<Example>& examples, Instant now);

/// Refuses a repair that the table or the role does not allow.
Result<> checkRights(const Ledger& ledger, Purpose purpose, const WriteRights& rights);

/// Store::change, on a connection that may write and whose audit table is there.
Result<> changeRows(Connection& connection, const LedgerSql& sql, const Batch& batch, const WriteRights& rights);

} // namespace ledgerdesk
