#pragma once

#include "core/backends/sql/connection.h"

namespace ledgerdesk {

/// The definitions that `demo` and `init` keep in the database itself, as ledger-file text by table name.
Result<QMap<QString, QString>> readStoredDefinitions(Connection& connection, const QString& schema);

Result<> writeStoredDefinition(Connection& connection, const Table& table, const QString& text);

} // namespace ledgerdesk
