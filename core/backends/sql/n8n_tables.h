#pragma once

#include "core/backends/sql/connection.h"

namespace ledgerdesk {

/// One n8n's tables, among those of a database. They share a schema, and a prefix that may be empty.
struct N8nTables {
    TableName prefix;
    QList<Table> tables;

    /// By its name without the prefix; null if this version has no such table.
    const Table* find(const QString& name) const;
    /// Those columns of the table as text, and NULL for any that this version lacks. No rows if it lacks the table.
    Result<QList<Row>> read(Connection& connection, const QString& table, const QStringList& columns,
                            const QString& where = {}) const;
};

QList<N8nTables> findN8nInstances(const QList<Table>& tables);

/// Sets Table::dataTable and Table::belongsToN8n.
Result<> markN8nTables(Connection& connection, QList<Table>& tables);
/// Whether that could mark this table, so that the catalogue need not be read for every other.
bool mayBeInN8n(const Table& table);
/// The name of the table of executions, for the table that holds a Data Table's rows.
QString executionsBeside(const Table& dataTable);

} // namespace ledgerdesk
