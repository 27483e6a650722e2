#include "core/n8n/n8n_database.h"

#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/stored_time.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonValue>
#include <QSet>

namespace ledgerdesk {

namespace {

std::optional<Instant> timeIn(const Cell& cell)
{
    return readTime(cell, TimeFormat::NaiveUtc, {});
}

QString idList(const QList<qint64>& ids)
{
    return '(' + textsOf(ids, [](qint64 id) { return QString::number(id); }).join(", ") + ')';
}

/// Follows a path through "flatted" JSON: one array, in which each string inside an object is another element's index.
QString textAt(const QJsonArray& flat, const QStringList& path)
{
    QJsonValue value = flat.at(0);
    for (const QString& name : path)
        value = value[name].isString() ? flat.at(value[name].toString().toInt()) : QJsonValue();
    return value.toString();
}

} // namespace

N8nDatabase::N8nDatabase(N8nLink link, std::stop_token stop)
    : m_link(std::move(link)), m_connection(m_link.address, Access::Read)
{
    setStop(std::move(stop));
}

Result<> N8nDatabase::connect()
{
    if (!m_link.address.canHoldN8n())
        return fail(
            Error::Kind::Usage,
            tr("n8n is reached by its https:// URL, or by its database: a SQLite file or a postgresql:// URL."));
    TRY(m_connection.info());
    if (m_tables)
        return {};
    QList<N8nTables> instances = findN8nInstances(TRY(m_connection.catalogue().tables(m_connection, {})));
    const auto nameOf = [](const N8nTables& n8n) { return n8n.find("execution_entity")->name; };
    instances.removeIf([&](const N8nTables& n8n) {
        return !m_link.table.isEmpty() && m_link.table != nameOf(n8n).text() && m_link.table != nameOf(n8n).name;
    });
    if (instances.isEmpty())
        return fail(tr("%1 has no table of n8n's executions that this user can read.").arg(m_link.address.text()));
    if (instances.size() > 1)
        return fail(tr("%1 holds several n8n instances. Name one's table of executions: %2.")
                        .arg(m_link.address.text(),
                             listed(textsOf(instances, [&](const N8nTables& n8n) { return nameOf(n8n).text(); }))));
    if (instances.first().find("execution_entity")->hidesRows)
        return fail(tr("Row-level security may hide n8n's executions from this role."));
    m_tables = instances.first();
    return {};
}

Result<QList<Row>> N8nDatabase::read(const QString& table, const QStringList& columns, const QString& where)
{
    TRY(connect());
    return m_tables->read(m_connection, table, columns, where);
}

Result<QList<ExecutionRecord>> N8nDatabase::recordsWhere(const QString& condition)
{
    return listOf(TRY(read("execution_entity",
                           {"id", "status", "stoppedAt", "deletedAt", "workflowId", "waitTill", "mode", "retryOf",
                            "retrySuccessId"},
                           condition)),
                  [](const Row& row) {
                      return ExecutionRecord{row[0].integer(), row[1].text,      !row[2].isNull(),
                                             !row[3].isNull(), row[4].text,      timeIn(row[5]),
                                             row[6].text,      row[7].integer(), row[8].integer()};
                  });
}

Result<QList<ExecutionRecord>> N8nDatabase::recordsOf(const QList<qint64>& ids)
{
    return recordsWhere("id IN " + idList(ids));
}

// Nothing indexes what a retry is of.
Result<QList<ExecutionRecord>> N8nDatabase::retriesAfter(qint64 id)
{
    return recordsWhere(m_connection.dialect().quote("retryOf") + " IS NOT NULL AND id > " + QString::number(id));
}

Result<QHash<QString, QString>> N8nDatabase::workflowNames(const QStringList& ids)
{
    QHash<QString, QString> names;
    for (const Row& row : TRY(read("workflow_entity", {"id", "name"}, m_connection.dialect().isOneOf({"id"}, ids))))
        names[row[0].text] = row[1].text;
    return names;
}

// Only a sub-workflow's data names its parent.
Result<QHash<qint64, qint64>> N8nDatabase::callersOf(const QList<Execution>& executions)
{
    constexpr qsizetype atOnce = 100;
    QHash<qint64, qint64> callers;
    for (qsizetype first = 0; first < executions.size(); first += atOnce) {
        for (const Row& row : TRY(dataOf(listOf(executions.mid(first, atOnce), &Execution::id), 1'000'000)))
            callers[row[0].integer()] =
                textAt(QJsonDocument::fromJson(row[1].text.toUtf8()).array(), {"parentExecution", "executionId"})
                    .toLongLong();
    }
    return callers;
}

Result<QList<Row>> N8nDatabase::dataOf(const QList<qint64>& ids, qint64 longest)
{
    const Dialect& sql = m_connection.dialect();
    return read("execution_data", {"executionId", "data"},
                QString("%1 IN %2 AND %3 < %4")
                    .arg(sql.quote("executionId"), idList(ids), sql.length("data"), QString::number(longest)));
}

Result<LastNode> N8nDatabase::lastNodeOf(qint64 execution)
{
    const QList<Row> rows = TRY(dataOf({execution}, 20'000'000));
    const QJsonArray flat = QJsonDocument::fromJson(rows.value(0).value(1).text.toUtf8()).array();
    return LastNode{textAt(flat, {"resultData", "lastNodeExecuted"}), textAt(flat, {"resultData", "error", "message"})};
}

Result<QList<Row>> N8nDatabase::publishedWorkflows()
{
    QList<Row> rows = TRY(
        read("workflow_entity", {"id", "name", "nodes", "connections", "staticData", "isArchived", "activeVersionId"}));
    // Where n8n publishes in the background, this table says what has really gone live.
    QHash<QString, QString> live;
    for (const Row& row : TRY(read("workflow_published_version", {"workflowId", "publishedVersionId"})))
        live[row[0].text] = row[1].text;
    const QStringList versions = listOf(rows, [&](const Row& row) { return live.value(row[0].text, row[6].text); });
    const Dialect& sql = m_connection.dialect();
    QHash<QString, Row> history;
    for (const Row& row : TRY(read("workflow_history", {"versionId", "nodes", "connections"},
                                   sql.isOneOf({sql.quote("versionId")}, versions))))
        history[row[0].text] = row;
    for (const auto& [row, version] : std::views::zip(rows, versions)) {
        if (const Row published = history.value(version); !published.isEmpty()) {
            row[2] = published[1];
            row[3] = published[2];
        }
    }
    return rows;
}

Result<QList<N8nWorkflow>> N8nDatabase::workflows()
{
    QList<N8nWorkflow> found;
    for (const Row& row : TRY(publishedWorkflows())) {
        if (row[5].isTrue())
            continue;
        const auto parsed = [](const Cell& cell) { return QJsonDocument::fromJson(cell.text.toUtf8()); };
        found << workflowOf(parsed(row[2]).array(),
                            row[3].isNull() ? std::nullopt : std::optional(parsed(row[3]).object()));
        found.last().id = row[0].text;
        found.last().name = row[1].text;
        found.last().staticData = row[4].text;
    }
    std::ranges::sort(found, {}, &N8nWorkflow::name);
    return found;
}

Result<QList<DedupeHistory>> N8nDatabase::histories()
{
    QList<DedupeHistory> found;
    for (const Row& row : TRY(read("processed_data", {"workflowId", "context", "value", "updatedAt"})))
        found << DedupeHistory{row[0].text, row[1].text.section(':', 1), row[2].text, timeIn(row[3])};
    return found;
}

Result<QList<DataTable>> N8nDatabase::dataTables()
{
    QList<DataTable> found;
    for (const Row& row : TRY(read("data_table", {"id", "name", "updatedAt"})))
        found << DataTable{row[1].text,
                           {m_tables->prefix.schema, m_tables->prefix.name + "data_table_user_" + row[0].text},
                           timeIn(row[2])};
    return found;
}

Result<bool> N8nDatabase::isVersion2()
{
    TRY(connect());
    return m_tables->find("instance_version_history") || m_tables->find("execution_entity")->find("storedAt");
}

} // namespace ledgerdesk
