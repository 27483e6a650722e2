#include "core/n8n/n8n_database.h"

#include "core/base/text.h"
#include "core/ledger/mapping.h"
#include "core/ledger/stored_time.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonValue>
#include <QSet>

namespace ledgerdesk {

namespace {

using Status = Execution::Status;

std::optional<Instant> timeIn(const Cell& cell)
{
    return readTime(cell, TimeFormat::NaiveUtc, {});
}

Status statusOf(const Cell& word, const Cell& stoppedAt, const Cell& deletedAt)
{
    static const QHash<QString, Status> words{{"new", Status::Queued},      {"running", Status::Running},
                                              {"waiting", Status::Waiting}, {"success", Status::Succeeded},
                                              {"error", Status::Failed},    {"failed", Status::Failed},
                                              {"crashed", Status::Crashed}, {"canceled", Status::Cancelled}};
    // A word that we do not know must not pass for an end.
    const Status status = words.value(word.text, stoppedAt.isNull() ? Status::Running : Status::Unrecorded);
    // With saving off, an execution that has ended is only marked deleted, and still says running.
    return isAlive(status) && !deletedAt.isNull() ? Status::Unrecorded : status;
}

WorkflowNode nodeOf(const QJsonValue& node)
{
    return {node["id"].toString(), node["name"].toString(), node["type"].toString().section('.', -1),
            node["typeVersion"].toDouble(), node["parameters"].toObject()};
}

QMultiHash<QString, QString> connectionsIn(const QString& json)
{
    QMultiHash<QString, QString> next;
    const QJsonObject sources = QJsonDocument::fromJson(json.toUtf8()).object();
    for (const QString& source : sources.keys()) {
        // Any further output is the error path.
        for (const QJsonValue target : sources[source]["main"][0].toArray())
            next.insert(source, target["node"].toString());
    }
    return next;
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
        return fail(Error::Kind::Usage, tr("n8n's database must be a SQLite file or a postgresql:// URL."));
    TRY(m_connection.link());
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

Result<QHash<qint64, Execution>> N8nDatabase::executions(const QList<qint64>& ids)
{
    QHash<qint64, Execution> found;
    if (ids.isEmpty())
        return found;
    const Dialect& sql = m_connection.dialect();
    QSet<QString> workflowIds;
    for (const Row& row :
         TRY(read("execution_entity", {"id", "status", "stoppedAt", "deletedAt", "workflowId", "waitTill"},
                  "id IN (" + textsOf(ids, [](qint64 id) { return QString::number(id); }).join(", ") + ')'))) {
        const std::optional<Instant> wakes = timeIn(row[5]);
        const Instant never(std::chrono::sys_days(std::chrono::year(2999) / 1 / 1));
        found[row[0].integer()] = {
            row[0].integer(), statusOf(row[1], row[2], row[3]), row[4].text, {}, wakes < never ? wakes : std::nullopt};
        workflowIds << row[4].text;
    }
    QHash<QString, QString> names;
    for (const Row& row : TRY(read("workflow_entity", {"id", "name"}, sql.isOneOf({"id"}, workflowIds.values()))))
        names[row[0].text] = row[1].text;
    for (Execution& execution : found)
        execution.workflowName = names.value(execution.workflowId);

    // A retry comes after what it retries, and nothing indexes it. Read last, so that none begun meanwhile is missed.
    QHash<qint64, QList<qint64>> origins;
    for (const qint64 id : ids)
        origins[id] = {id};
    QList<Row> retries =
        TRY(read("execution_entity", {"id", "status", "stoppedAt", "deletedAt", "retryOf"},
                 sql.quote("retryOf") + " IS NOT NULL AND id > " + QString::number(std::ranges::min(ids))));
    std::ranges::sort(retries, {}, [](const Row& row) { return row[0].integer(); });
    for (const Row& row : std::as_const(retries)) {
        for (const qint64 origin : origins.value(row[4].integer())) {
            origins[row[0].integer()] << origin;
            found[origin].id = origin;
            found[origin].retries << Execution::Retry{row[0].integer(), statusOf(row[1], row[2], row[3])};
        }
    }
    return found;
}

Result<LastNode> N8nDatabase::lastNodeOf(qint64 execution)
{
    constexpr qint64 longest = 20'000'000;
    const Dialect& sql = m_connection.dialect();
    const QList<Row> rows = TRY(read(
        "execution_data", {"data"},
        QString("%1 = %2 AND %3 < %4")
            .arg(sql.quote("executionId"), QString::number(execution), sql.length("data"), QString::number(longest))));
    // "Flatted" JSON: one array, in which each string inside an object is the index of another element.
    const QJsonArray flat = QJsonDocument::fromJson(rows.value(0).value(0).text.toUtf8()).array();
    const auto follow = [&](const QJsonValue& from, const char* name) {
        return from[name].isString() ? flat.at(from[name].toString().toInt()) : QJsonValue();
    };
    const QJsonValue result = follow(flat.at(0), "resultData");
    return LastNode{follow(result, "lastNodeExecuted").toString(),
                    follow(follow(result, "error"), "message").toString()};
}

Result<QList<N8nWorkflow>> N8nDatabase::workflows()
{
    QList<N8nWorkflow> found;
    for (const Row& row :
         TRY(read("workflow_entity", {"id", "name", "nodes", "connections", "staticData", "isArchived"}))) {
        if (row[5].isTrue())
            continue;
        N8nWorkflow workflow{.id = row[0].text,
                             .name = row[1].text,
                             .next = row[3].isNull() ? std::nullopt : std::optional(connectionsIn(row[3].text)),
                             .staticData = row[4].text};
        for (const QJsonValue node : QJsonDocument::fromJson(row[2].text.toUtf8()).array()) {
            workflow.nodeNames << node["name"].toString();
            if (!node["disabled"].toBool())
                workflow.nodes << nodeOf(node);
        }
        found << workflow;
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
