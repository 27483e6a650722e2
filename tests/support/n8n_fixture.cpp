#include "tests/support/n8n_fixture.h"

#include "core/base/text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace ledgerdesk {

N8nFixture::N8nFixture(Engine engine) : db(engine), m_prefix(db.pick("", "flows.acme_", ""))
{
    if (engine == Engine::Postgres)
        db.run("CREATE SCHEMA flows");
    db.run(
        QString(
            R"(CREATE TABLE %1execution_entity (id integer PRIMARY KEY, "workflowId" text, status text, "retryOf" varchar(20), "stoppedAt" {time}, "deletedAt" {time}, "waitTill" {time}, mode text, "retrySuccessId" varchar(20));
CREATE TABLE %1execution_data ("executionId" integer PRIMARY KEY, data text);
CREATE TABLE %1workflow_entity (id text PRIMARY KEY, name text, nodes json, connections json, "staticData" json, "updatedAt" {time}, "activeVersionId" text);
CREATE TABLE %1workflow_history ("versionId" text, nodes json, connections json);
CREATE TABLE %1processed_data ("workflowId" text, context text, value text, "updatedAt" {time});
CREATE TABLE %1data_table (id text PRIMARY KEY, name text, "updatedAt" {time}))")
            .arg(m_prefix));
    addWorkflow("wf1", "Charge orders");
}

void N8nFixture::add(const QList<TestExecution>& executions) const
{
    db.run("INSERT INTO " + table("execution_entity") +
           R"( (id, "workflowId", status, "retryOf", "deletedAt") VALUES )" +
           textsOf(executions, [](const TestExecution& execution) {
               return QString("(%1, '%2', '%3', %4, %5)")
                   .arg(QString::number(execution.id), execution.workflowId, execution.status,
                        execution.retryOf > 0 ? QString("'%1'").arg(execution.retryOf) : "NULL",
                        execution.deleted ? "{ago:1h}" : "NULL");
           }).join(", "));
}

void N8nFixture::addWorkflow(const QString& id, const QString& name, const QString& nodes,
                             const QString& staticData) const
{
    const QJsonArray list = QJsonDocument::fromJson(nodes.toUtf8()).array();
    QJsonObject connections;
    for (qsizetype index = 1; index < list.size(); ++index) {
        QJsonArray outputs;
        outputs << QJsonArray{QJsonObject{{"node", list[index]["name"]}}};
        connections[list[index - 1]["name"].toString()] = QJsonObject{{"main", outputs}};
    }
    must(db.connection->exec("INSERT INTO " + table("workflow_entity") + " VALUES (" +
                             textsOf(QStringList{id, name, nodes, QJsonDocument(connections).toJson(), staticData},
                                     [&](const QString& value) { return db.text(value); })
                                 .join(", ") +
                             ", NULL, NULL)"));
}

void N8nFixture::addHistory(const QString& workflowId, const QString& context, const QString& value) const
{
    db.run(QString("INSERT INTO %1 VALUES ('%2', '%3', '%4', {ago:1h})")
               .arg(table("processed_data"), workflowId, context, value));
}

void N8nFixture::addDataTable() const
{
    db.run(QString(R"(INSERT INTO %1data_table VALUES ('xyz', 'Claims', {ago:1h});
CREATE TABLE %1data_table_user_xyz (id {id}, idempotency_key text, status text, execution_id text, "createdAt" {time}, "updatedAt" {time});
INSERT INTO %1data_table_user_xyz (idempotency_key, status, execution_id, "createdAt", "updatedAt") VALUES ('held', 'pending', '900', {ago:3h}, {ago:3h}), ('over', 'done', '901', {ago:3h}, {ago:3h}))")
               .arg(m_prefix));
}

Definition N8nFixture::linked(Definition definition) const
{
    definition.integrations.n8n = N8nLink{.address = db.address, .editor = "https://n8n.example/"};
    return definition;
}

} // namespace ledgerdesk
