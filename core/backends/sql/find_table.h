#pragma once

#include "core/backends/sql/connection.h"
#include "core/model/open_request.h"

namespace ledgerdesk {

/// Finds a table by the name that its users know, or with no name the one that looks like a ledger.
Result<Table> findTable(Connection& connection, const TableName& wanted);

/// Those that look most like ledgers first.
Result<QList<Candidate>> rankTables(Connection& connection);

} // namespace ledgerdesk
