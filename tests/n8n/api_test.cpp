#include "core/base/text.h"
#include "core/connect/parse_address.h"
#include "core/n8n/open_n8n.h"
#include "tests/driver/window_driver.h"
#include "tests/n8n/n8n_process.h"
#include "tests/support/commands.h"

namespace ledgerdesk {
namespace {

class RealApi : public testing::Test, public WindowDriver {
protected:
    void SetUp() override
    {
        db.createLedger();
        n8n.start();
        n8n.signUp();
    }

    /// Returns the execution's id.
    qint64 runOnce(const QString& name, const QJsonArray& nodes)
    {
        QJsonArray all = nodes;
        all.prepend(n8nNode("webhook", 2, {{"httpMethod", "POST"}, {"path", name}}));
        const QString workflow = n8n.publish(name, all);
        N8nProcess::until([&] { return N8nProcess::answer(n8n.send("/webhook/" + name, {})).has_value(); }, name);
        const QString id = "SELECT max(id) FROM execution_entity WHERE \"workflowId\" = " + own.text(workflow);
        N8nProcess::until([&] { return !own.value(id).isEmpty(); }, "its execution");
        return own.value(id).toLongLong();
    }

    void untilStatus(qint64 id, const QString& status) const
    {
        N8nProcess::until(
            [&] {
                return own.value("SELECT status FROM execution_entity WHERE id = " + QString::number(id)) == status;
            },
            status);
    }

    Ran ledgerdesk(const QStringList& arguments) const
    {
        return runProgram(arguments + QStringList("--json"), {{"N8N_API_KEY", n8n.apiKey()}});
    }

    void addDataTable()
    {
        const QJsonArray columns{QJsonObject{{"name", "idempotency_key"}, {"type", "string"}},
                                 QJsonObject{{"name", "status"}, {"type", "string"}},
                                 QJsonObject{{"name", "amount"}, {"type", "number"}},
                                 QJsonObject{{"name", "claimed_at"}, {"type", "date"}}};
        const QString id = n8n.post("/api/v1/data-tables", {{"name", "Claims"}, {"columns", columns}})["id"].toString();
        QJsonArray rows;
        for (int index = 0; index < 600; ++index)
            rows << QJsonObject{{"idempotency_key", 'k' + QString::number(index)},
                                {"status", index % 100 == 0 ? "pending" : "done"},
                                {"amount", 12.5},
                                {"claimed_at", Zone().iso(localNow() - 9h)}};
        n8n.post("/api/v1/data-tables/" + id + "/rows", {{"data", rows}});
        own.run("UPDATE \"data_table_user_" + id + R"(" SET "createdAt" = {ago:9h}, "updatedAt" = {ago:9h})");
    }

    Database db{Engine::Postgres};
    Database own{Engine::Postgres};
    N8nProcess n8n{own.address};
};

TEST_F(RealApi, SaysWhatTheDatabaseSays)
{
    const QJsonObject failure = n8nNode("stopAndError", 1, {{"errorMessage", "Died"}});
    const QString child =
        n8n.publish("child", {n8nNode("executeWorkflowTrigger", 1.1, {{"inputSource", "passthrough"}})});
    const qint64 failed = runOnce("fails", {n8nNode("executeWorkflow", 1, {{"workflowId", child}}), failure});
    untilStatus(failed, "error");
    n8n.post(QString("/api/v1/executions/%1/retry").arg(failed), {});
    const qint64 waiting = runOnce("waits", {n8nNode("wait", 1.1, {{"amount", 5}, {"unit", "hours"}})});
    untilStatus(waiting, "waiting");
    QJsonObject sleeper = n8nNode("postgres", 2.6, {{"operation", "executeQuery"}, {"query", "SELECT pg_sleep(600)"}});
    sleeper["credentials"] =
        QJsonObject{{"postgres", QJsonObject{{"id", n8n.addCredential(db.address)}, {"name", "ledger"}}}};
    const qint64 running = runOnce("runs", {sleeper});
    untilStatus(running, "running");
    for (int burst = 0; burst < 14; ++burst) // Past one page, with sub-workflows among them.
        n8n.deliver("fails", "any", 10);
    N8nProcess::until([&] { return own.count("execution_entity WHERE status = 'error'") == 142; }, "the failures");
    own.run(
        R"(UPDATE workflow_entity SET "staticData" = '{"global": {"cursor": "2027-01-01T00:00:00Z"}}' WHERE name = 'waits')");
    addDataTable();

    Address address = must(parseAddress(n8n.url()));
    address.password = n8n.apiKey();
    const auto api = openN8n({address});
    const auto database = openN8n({own.address});
    const auto ids = std::views::iota(qint64{1}, qint64{320}) | std::ranges::to<QList>();
    const QHash<qint64, Execution> found = must(api->executions(ids));
    EXPECT_EQ(found, must(database->executions(ids)));
    EXPECT_GT(found.size(), 250);
    EXPECT_EQ(found[failed].retries.size(), 1);
    EXPECT_EQ(found[failed + 1].parents.value(0).id, failed);
    EXPECT_EQ(must(api->lastNodeOf(failed)).error, "Died");
    EXPECT_TRUE(must(api->isVersion2()));
    EXPECT_EQ(
        textsOf(must(api->workflows()), [](const N8nWorkflow& workflow) { return workflow.nodeNames.join(' '); }),
        textsOf(must(database->workflows()), [](const N8nWorkflow& workflow) { return workflow.nodeNames.join(' '); }));
    EXPECT_THAT(textsIn(ledgerdesk({"state", db.address.text(), "--n8n", n8n.url()}).json().array(), "key"),
                testing::UnorderedElementsAre("cursor", "Claims"));

    for (const auto& [key, id] :
         {std::pair{"failed", failed}, {"waiting", waiting}, {"running", running}, {"gone", qint64{9999}}}) {
        db.add({{key}});
        db.run(QString("UPDATE ledger SET execution_id = '%1' WHERE idempotency_key = '%2'").arg(id).arg(key));
    }
    EXPECT_THAT(textsIn(ledgerdesk({"list", db.address.text(), "--n8n", n8n.url(), "--stuck"}).json().array(), "key"),
                testing::UnorderedElementsAre("failed", "gone"));
    n8n.post(QString("/api/v1/executions/%1/stop").arg(waiting), {});
    EXPECT_EQ(must(api->executions({waiting}))[waiting].status, Execution::Status::Cancelled);

    const Ran browsed = ledgerdesk({"summary", n8n.url(), "--table", "Claims", "--amount", "amount"});
    EXPECT_EQ(browsed.json()["stuck"], 6) << qPrintable(browsed.err);
    for (const char* member : {"runs", "buckets", "amounts"})
        EXPECT_EQ(browsed.json()[member],
                  ledgerdesk({"summary", own.address.text(), "--table", "Claims", "--amount", "amount"}).json()[member])
            << member;
    EXPECT_THAT(ledgerdesk({"release", n8n.url(), "--stuck", "--reason", "why", "--yes"}).err, Mentions("read-only"));

    window.open(db.definition());
    settle();
    QTest::keySequence(&window, QKeySequence("Ctrl+K"));
    paste("n8nDatabase", n8n.url() + "/home/workflows");
    paste("n8nPassword", n8n.apiKey());
    click("confirm");
    until(
        [&] {
            return !look("n8nDialog") && session().ledger().definition.integrations.n8n && session().view() &&
                   session().view()->stuck == 3;
        },
        "the running holder to count");
    window.open(
        session().workflowData().value_or(WorkflowData{session().ledger().definition}).dataTable({{}, "Claims"}));
    settle();
    EXPECT_EQ(session().view()->stuck, 6);
}

} // namespace
} // namespace ledgerdesk
