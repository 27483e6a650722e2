#include "core/backends/sql/copies/data_tables.h"

#include "core/base/lists.h"
#include "core/base/text.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>
#include <QJsonArray>
#include <QUrl>

namespace ledgerdesk {

namespace {

QList<Column> columnsIn(const QJsonArray& listed)
{
    static const QHash<QString, ColumnType> types{{"number", ColumnType::Float}, {"boolean", ColumnType::Boolean}};
    QMultiMap<int, Column> own;
    for (const QJsonValue column : listed)
        own.insert(column["index"].toInt(),
                   {column["name"].toString(), types.value(column["type"].toString(), ColumnType::Text)});
    return QList<Column>{{"id", ColumnType::Integer}} + own.values() +
           QList<Column>{{"createdAt", ColumnType::Text}, {"updatedAt", ColumnType::Text}};
}

Cell cellOf(const QJsonValue& value)
{
    if (value.isNull() || value.isUndefined())
        return {};
    return value.isBool() ? Cell::ofInteger(value.toBool() ? 1 : 0) : Cell::ofText(value.toVariant().toString());
}

// By id and not by n8n's cursor, which counts rows and so skips some if others are deleted meanwhile.
Result<> copyRows(N8nApi& api, const ListedDataTable& table, Copy& copy)
{
    constexpr qint64 mostRows = 250'000;
    qint64 rows = 0;
    for (qint64 last = 0; rows <= mostRows;) {
        const QString later =
            QString(R"({"type":"and","filters":[{"columnName":"id","condition":"gt","value":%1}]})").arg(last);
        const QJsonObject page = TRY(api.get("data-tables/" + QUrl::toPercentEncoding(table.id) +
                                             "/rows?sortBy=id%3Aasc&limit=" + QString::number(N8nApi::longestPage) +
                                             "&filter=" + QUrl::toPercentEncoding(later)));
        const qint64 before = last;
        for (const QJsonValue row : page["data"].toArray()) {
            if (row["id"].toInteger() <= last)
                return fail(tr("n8n did not send the rows of %1 in the order asked for.").arg(printable(table.name)));
            last = row["id"].toInteger();
            ++rows;
            TRY(copy.addRow(listOf(table.columns, [&](const Column& column) { return cellOf(row[column.name]); })));
        }
        if (page["nextCursor"].toString().isEmpty() || last == before)
            return {};
    }
    return fail(tr("%1 has more than %2 rows, which is the limit through n8n's API. Open its database instead.")
                    .arg(printable(table.name), formatCount(mostRows)));
}

} // namespace

Result<QList<ListedDataTable>> listDataTables(N8nApi& api)
{
    const Result<QList<QJsonObject>> items = api.all("data-tables");
    if (!items && items.error().kind == Error::Kind::Missing)
        return QList<ListedDataTable>();
    QList<ListedDataTable> tables;
    for (const QJsonObject& item : TRY(items))
        tables << ListedDataTable{item["id"].toString(),
                                  item["name"].toString(),
                                  {},
                                  columnsIn(item["columns"].toArray()),
                                  item["updatedAt"].toString()};
    const QStringList names = listOf(tables, [](const ListedDataTable& table) { return table.name.toLower(); });
    for (ListedDataTable& table : tables)
        table.uniqueName = names.count(table.name.toLower()) > 1 ? table.name + " (" + table.id + ')' : table.name;
    return tables;
}

Result<> copyDataTables(const Address& address, Copy& copy, const std::stop_token& stop)
{
    QElapsedTimer timer;
    timer.start();
    N8nApi api(address, stop);
    for (const ListedDataTable& table : TRY(listDataTables(api))) {
        if (!address.dataTable.isEmpty() && address.dataTable != table.uniqueName)
            continue;
        TRY(copy.addTable(table.uniqueName, table.columns));
        if (!address.dataTable.isEmpty())
            TRY(copyRows(api, table, copy));
    }
    copy.isOutdated = [fresh = QDeadlineTimer(std::max<Duration>(30s, Duration(timer.elapsed()) * 20))] {
        return fresh.hasExpired();
    };
    return {};
}

} // namespace ledgerdesk
