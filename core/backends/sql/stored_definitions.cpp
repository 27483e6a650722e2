#include "core/backends/sql/stored_definitions.h"

namespace ledgerdesk {

namespace {

TableName definitionsIn(const QString& schema)
{
    return {schema, ownPrefix.toString() + "ledgers"};
}

} // namespace

Result<QMap<QString, QString>> readStoredDefinitions(Connection& connection, const QString& schema)
{
    QMap<QString, QString> definitions;
    if (!TRY(connection.catalogue().exists(connection, definitionsIn(schema))))
        return definitions;
    for (const Row& row : TRY(connection.query("SELECT table_name, definition FROM " +
                                               connection.dialect().table(definitionsIn(schema)))))
        definitions[row[0].text] = row[1].text;
    return definitions;
}

Result<> writeStoredDefinition(Connection& connection, const Table& table, const QString& text)
{
    const Dialect& sql = connection.dialect();
    const OwnTable own{.name = definitionsIn(table.name.schema),
                       .fields = {{"table_name"}, {"definition"}},
                       .indexed = "table_name",
                       .privileges = "SELECT",
                       .forEveryRole = true};
    if (!TRY(connection.catalogue().exists(connection, own.name)))
        TRY(connection.execAll(TRY(connection.catalogue().createPrivate(connection, table, own)).required));
    const QString name = sql.text(table.name.name);
    return connection.execAll(
        {"DELETE FROM " + sql.table(own.name) + " WHERE table_name = " + name,
         "INSERT INTO " + sql.table(own.name) + " VALUES (" + name + ", " + sql.text(text) + ')'});
}

} // namespace ledgerdesk
