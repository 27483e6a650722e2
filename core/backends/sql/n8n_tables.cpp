#include "core/backends/sql/n8n_tables.h"

#include "core/base/text.h"
#include "core/model/vocabulary.h"

#include <QHash>

namespace ledgerdesk {

namespace {

constexpr QStringView executions = u"execution_entity";
constexpr QStringView dataRows = u"data_table_user_";

/// n8n writes its columns in camel case, and gives nearly every table one of these.
bool hasN8nsMarks(const Table& table)
{
    return table.name.name.endsWith("_entity") || std::ranges::any_of(table.columns, [](const Column& column) {
               return column.name.endsWith("At") || column.name.endsWith("Id") || column.name == "loadOnStartup";
           });
}

} // namespace

const Table* N8nTables::find(const QString& name) const
{
    const auto found = std::ranges::find(tables, TableName{prefix.schema, prefix.name + name}, &Table::name);
    return found == tables.end() ? nullptr : &*found;
}

Result<QList<Row>> N8nTables::read(Connection& connection, const QString& table, const QStringList& columns,
                                   const QString& where) const
{
    const Table* found = find(table);
    if (!found)
        return QList<Row>();
    const Dialect& sql = connection.dialect();
    const QStringList selected = textsOf(columns, [&](const QString& name) {
        const Column* column = found->find(name);
        if (!column)
            return QString("NULL");
        if (column->type == ColumnType::ZonedTime)
            return sql.read(sql.term(*column));
        return sql.asText(sql.term(*column));
    });
    return connection.query("SELECT " + selected.join(", ") + " FROM " + sql.table(found->name) + " WHERE " +
                            allOf({where}));
}

QList<N8nTables> findN8nInstances(const QList<Table>& tables)
{
    QList<N8nTables> instances;
    for (const Table& table : tables) {
        if (table.name.name.endsWith(executions) && table.find("workflowId"))
            instances << N8nTables{{table.name.schema, table.name.name.chopped(executions.size())}, tables};
    }
    return instances;
}

Result<> markN8nTables(Connection& connection, QList<Table>& tables)
{
    for (const N8nTables& n8n : findN8nInstances(tables)) {
        QHash<QString, QString> names;
        for (const Row& row : TRY(n8n.read(connection, "data_table", {"id", "name"})))
            names[n8n.prefix.name + dataRows.toString() + row[0].text] = row[1].text;
        for (Table& table : tables) {
            if (table.name.schema != n8n.prefix.schema || !table.name.name.startsWith(n8n.prefix.name))
                continue;
            // A team's own ledger may well share n8n's database, and even its style of names.
            const bool isLedger =
                std::ranges::any_of(table.columns,
                                    [](const Column& column) { return suggests(column.name, Sense::DedupKey); }) &&
                !table.name.name.endsWith(executions) && suggests(table.name.name, Sense::LedgerTable) &&
                !table.name.name.contains("scheduled");
            table.dataTable = names.value(table.name.name, table.dataTable);
            table.belongsToN8n = table.dataTable.isEmpty() && hasN8nsMarks(table) && !isLedger;
        }
    }
    return {};
}

bool mayBeInN8n(const Table& table)
{
    return hasN8nsMarks(table);
}

QString executionsBeside(const Table& dataTable)
{
    return TableName{dataTable.name.schema,
                     dataTable.name.name.left(dataTable.name.name.lastIndexOf(dataRows)) + executions.toString()}
        .text();
}

} // namespace ledgerdesk
