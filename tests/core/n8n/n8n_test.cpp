#include "core/base/text.h"
#include "core/health/health.h"
#include "core/mapping/ledger_file.h"
#include "core/repair/apply.h"
#include "core/repair/plan_runs.h"
#include "core/service/init.h"
#include "core/service/opening.h"
#include "core/service/stores.h"
#include "core/workflow_data/read_entries.h"
#include "tests/support/n8n_fixture.h"
#include "tests/support/program.h"
#include "tests/support/property.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QUrl>
#include <QUrlQuery>

#include <future>

namespace ledgerdesk {

namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class N8n : public testing::TestWithParam<Engine> {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.run("ALTER TABLE ledger ADD workflow_id text");
    }

    void claim(const QString& key, int execution, Duration age = 3h)
    {
        db.add({{key, "pending", age}});
        db.run(QString("UPDATE ledger SET execution_id = '%1', workflow_id = 'wf1' WHERE idempotency_key = %2")
                   .arg(QString::number(execution), db.text(key)));
    }

    Definition definition() const { return n8n.linked(db.definition()); }
    WorkflowData workflowData() const { return must(findWorkflowData(definition())); }
    Step stepFor(const QString& key, Action action = Action::Release) const
    {
        return must(planRepair(*storeFor(definition()), action, Filter{.keys = {key}})).steps.first();
    }
    QStringList problems() const
    {
        return textsOf(must(checkHealth(workflowData(), openerWith())).findings,
                       [](const Finding& finding) { return finding.id; });
    }

    Database db{Engine::Sqlite};
    N8nFixture n8n{GetParam()};
};

TEST_P(N8n, ALiveHolderIsNeverStuckAndASuccessNeedsForce)
{
    n8n.add({{1, "new"},
             {2, "running"},
             {3, "waiting"},
             {4, "error"},
             {5, "crashed"},
             {6, "success"},
             {7, "success", "other"},
             {8, "running", "other"},
             {9, "running", "wf1", 0, true},
             {20, "error", "wf1", 4},
             {21, "waiting", "wf1", 20}});
    const QList<std::pair<QString, Reason>> cases{
        {"queued", Reason::HolderAlive},   {"running", Reason::HolderAlive},
        {"waiting", Reason::HolderAlive},  {"retried", Reason::HolderAlive},
        {"crashed", Reason::None},         {"succeeded", Reason::HolderSucceeded},
        {"ended elsewhere", Reason::None}, {"live elsewhere", Reason::HolderAlive},
        {"unsaved", Reason::None},         {"missing", Reason::None}};
    for (int index = 0; index < cases.size(); ++index)
        claim(cases[index].first, index + 1);
    claim("young", 5, 1min);

    for (const auto& [key, reason] : cases)
        EXPECT_EQ(stepFor(key).verdict.reason, reason) << key.toStdString();
    EXPECT_EQ(stepFor("succeeded").verdict.permission, Permission::ForcedOnly);
    EXPECT_EQ(stepFor("succeeded", Action::MarkDone).verdict.permission, Permission::Allowed);
    EXPECT_THAT(stepFor("missing").evidence.first().text, Mentions("proves nothing"));
    EXPECT_THAT(stepFor("ended elsewhere").evidence.first().text, Mentions("another workflow"));

    const QStringList stuck = keysOf(must(storeFor(definition())->page({.filter = {.stuck = true}})));
    EXPECT_THAT(stuck, testing::IsSupersetOf({"crashed", "succeeded", "ended elsewhere", "unsaved", "missing"}));
    for (const char* alive : {"queued", "running", "waiting", "retried", "live elsewhere"})
        EXPECT_FALSE(stuck.contains(alive)) << alive;
    EXPECT_EQ(
        runProgram({"summary", db.address.text(), "--n8n", n8n.db.address.text(), "--json"}).json()["stuck"].toInt(),
        stuck.size());
}

TEST_P(N8n, ASuccessfulRetryOrSubWorkflowIsUnclear)
{
    n8n.add({{1, "crashed"},
             {2, "canceled"},
             {3, "success"},
             {4, "success"},
             {10, "success", "wf1", 1},
             {30, "crashed", "parent"},
             {40, "running", "parent"}});
    const QString executions = n8n.table("execution_entity");
    n8n.db.run("UPDATE " + executions + " SET \"retrySuccessId\" = '11' WHERE id = 2;\nUPDATE " + executions +
               " SET mode = 'integrated' WHERE id IN (3, 4)");
    for (const int child : {3, 4}) {
        n8n.db.run(QString(R"(INSERT INTO %1 VALUES (%2, '[{"parentExecution":"1"},{"executionId":"2"},"%3"]'))")
                       .arg(n8n.table("execution_data"))
                       .arg(child)
                       .arg(child * 10));
    }
    for (const int execution : {1, 2, 3, 4})
        claim(QString::number(execution), execution);
    const Ran ran = runProgram({"release", db.address.text(), "--n8n", n8n.db.address.text(), "--state", "pending",
                                "--release-by", "delete", "--reason", "why", "--yes"});
    EXPECT_EQ(db.count("ledger"), 4);
    EXPECT_THAT(ran.out,
                testing::AllOf(Mentions("Refused, 3 runs: It is unclear"), testing::Not(Mentions("ark it done"))));
    EXPECT_EQ(stepFor("1").verdict.permission, Permission::ForcedOnly);
    EXPECT_EQ(stepFor("4").verdict.reason, Reason::HolderAlive);
}

TEST_P(N8n, ThatSaysRunningOfClaimsLongSilentIsAFinding)
{
    n8n.add({{1, "running"}, {2, "running"}, {3, "waiting"}});
    claim("young", 2, 1min);
    claim("waits for a call", 3);
    const QStringList check{"check", db.address.text(), "--n8n", n8n.db.address.text(), "--json"};
    EXPECT_THAT(runProgram(check).out, testing::Not(Mentions("silent-holders")));
    claim("silent", 1);
    const Ran checked = runProgram(check);
    EXPECT_EQ(checked.status, 3);
    EXPECT_THAT(checked.out, testing::AllOf(Mentions("silent-holders"), Mentions("1 claim has been silent")));
    EXPECT_EQ(stepFor("silent").verdict.permission, Permission::ForcedOnly);
}

TEST_P(N8n, ThePublishedVersionOfAWorkflowIsTheOneThatIsChecked)
{
    const QString faulty =
        R"([{"name": "Claim", "type": "n8n-nodes-base.postgres", "typeVersion": 2.6, "parameters": )"
        R"({"query": "SELECT $1, $2", "options": {"queryReplacement": "={{ $json.a }}, {{ $json.b }}"}}}])";
    n8n.addWorkflow("wf2", "Mended only in its draft");
    n8n.addWorkflow("wf3", "Broken only in its draft", faulty);
    n8n.db.run("INSERT INTO " + n8n.table("workflow_history") + " VALUES ('vwf2', '" + faulty +
               "', '{}'), ('vwf3', '[]', '{}');\nUPDATE " + n8n.table("workflow_entity") +
               R"( SET "activeVersionId" = 'v' || id)");
    EXPECT_THAT(runProgram({"check", db.address.text(), "--n8n", n8n.db.address.text(), "--json"}).out,
                testing::AllOf(Mentions("Mended only"), testing::Not(Mentions("Broken only"))));
}

TEST(SlowN8n, HoldsUpNoWorker)
{
    const Database db(Engine::Postgres);
    const N8nFixture n8n(Engine::Postgres);
    db.createLedger();
    db.addStuck(1);
    db.run("UPDATE ledger SET execution_id = '1'");
    n8n.add({{1, "crashed"}});
    const Ledger ledger = storeFor(n8n.linked(db.definition()))->ledger();
    const Plan plan = must(planRepair(*makeStore(ledger), Action::Release, Filter{.stuck = true}));

    n8n.db.run("BEGIN;\nLOCK TABLE " + n8n.table("execution_entity"));
    auto applying = std::async(std::launch::async, [&] { return must(applyPlan(*makeStore(ledger), plan, "why")); });
    while (db.count("pg_locks WHERE NOT granted") == 0 && applying.wait_for(10ms) != std::future_status::ready) {
    }
    EXPECT_TRUE(db.connection->exec("SELECT 1 FROM ledger FOR UPDATE NOWAIT"));
    n8n.db.run("ROLLBACK");
    EXPECT_EQ(applying.get().count(Outcome::Kind::Changed), 1);
}

TEST_P(N8n, IsAskedAgainAtApplyTime)
{
    n8n.add({{1, "error"}, {2, "error"}});
    claim("a", 1);
    claim("b", 2);
    const auto store = storeFor(definition());
    const Plan plan = must(planRepair(*store, Action::Release, Filter{.stuck = true}));
    ASSERT_EQ(plan.changeCount(), 2);
    EXPECT_THAT(plan.notes, Contains(Mentions("never both")));

    n8n.add({{3, "running", "wf1", 1}});
    EXPECT_EQ(must(applyPlan(*store, plan, "why")).count(Outcome::Kind::Changed), 1);
    EXPECT_EQ(db.status("a"), "pending");
}

TEST_P(N8n, ThatCannotBeReadLeavesOnlyForce)
{
    n8n.add({{1, "error"}});
    claim("a", 1);
    const auto store = storeFor(definition());
    const Plan earlier = must(planRepair(*store, Action::Release, Filter{.stuck = true}));
    n8n.db.run("DROP TABLE " + n8n.table("execution_entity"));

    EXPECT_EQ(must(applyPlan(*store, earlier, "why")).outcomes.first().reason, Reason::HolderUnreadable);
    EXPECT_THAT(problems(), ElementsAre("n8n-unreadable"));
    Plan plan = must(planRepair(*store, Action::Release, Filter{.keys = {"a"}}));
    ASSERT_TRUE(plan.needsForce() && plan.force("a"));
    EXPECT_EQ(must(applyPlan(*store, plan, "why")).count(Outcome::Kind::Changed), 1);
}

TEST_P(N8n, EvidenceNamesTheWorkflowTheLastNodeAndTheEffect)
{
    n8n.add({{1, "error"}, {2, "error", "wf1", 1}});
    n8n.db.run(
        "INSERT INTO " + n8n.table("execution_data") +
        R"( VALUES (1, '[{"resultData":"1"},{"lastNodeExecuted":"2","error":"3"},"Charge card",{"message":"4"},"401 for Bearer abcdef123456"]'))");
    claim("a/b&c d", 1);
    db.run("CREATE TABLE charges (order_id text, amount integer, api_key text);\nINSERT INTO charges VALUES ('a/b&c "
           "d', 42, 'hunter2')");
    Definition file = definition();
    file.integrations.related = {{"Charge", "charges", "order_id"}};
    file.integrations.links = {{"Shop", "https://shop.example/orders/{key}?run={execution_id}"}};
    const QString path = scratchPath("evidence" + engineName(GetParam()) + ".toml");
    must(writeLedgerFile(file, path));

    const QList<Evidence> evidence =
        must(planRepair(*storeFor(must(readLedgerFile(path))), Action::Release, Filter{.stuck = true}))
            .steps.first()
            .evidence;
    ASSERT_EQ(evidence.size(), 3);
    EXPECT_THAT(evidence[0].text, testing::AllOf(Mentions("failed, in Charge orders"), Mentions("Charge card. 401"),
                                                 Mentions("Retries: 2 failed"), testing::Not(Mentions("abcdef"))));
    EXPECT_EQ(evidence[0].link, "https://n8n.example/workflow/wf1/executions/1");
    EXPECT_THAT(evidence[1].text, testing::AllOf(Mentions("amount 42"), testing::Not(Mentions("hunter2"))));
    EXPECT_TRUE(evidence[1].suggestsEffect);
    EXPECT_EQ(evidence[2].link, "https://shop.example/orders/a%2Fb%26c%20d?run=1");
}

TEST(Links, GoOnlyToTheWebAndToTheirOwnHost)
{
    for (const char* url :
         {"javascript:alert({key})", "file:///{key}", "https://{key}/x", "https://shop.example{key}", "{key}"})
        EXPECT_FALSE(checkLinkTemplate(url)) << url;
    checkProperty(200, [] {
        const QString key = 'k' + awkward();
        const QUrl url(fillLink("https://shop.example/find?q={key}", [&](const QString&) { return QString(key); }),
                       QUrl::StrictMode);
        RC_ASSERT(url.host() == "shop.example" &&
                  QUrlQuery(url).queryItems(QUrl::FullyDecoded) == (QList<std::pair<QString, QString>>{{"q", key}}));
    });
}

TEST_P(N8n, ItsMemoryIsListedAndNeverChanged)
{
    n8n.addWorkflow(
        "wf2", "Sync",
        R"j([{"id": "d1", "name": "Dedupe", "type": "n8n-nodes-base.removeDuplicates", "parameters": {"options": {"historySize": 2}}},
                                      {"name": "Seen?", "type": "n8n-nodes-base.code", "parameters": {"jsCode": "data.seenIds.push(id)"}}])j",
        R"({"global": {"seenIds": ["A-1", "A-2"]}, "node:Old name": {"lastId": 7}})");
    // The MD5 of "a", and of "b".
    n8n.addHistory("wf2", "n:d1",
                   R"({"mode":"entries","data":["DMF1ucDxtqgxw5niaXcmYQ==","kutf/uauL+w61xx3dTFXjw=="]})");
    const Entries entries = must(readEntries(workflowData(), {}, openerWith())).entries;
    const auto named = [&](const char* key) { return *std::ranges::find(entries, QString(key), &Entry::key); };
    ASSERT_EQ(entries.size(), 3);
    EXPECT_THAT(named("lastId").remark, Mentions("orphaned"));
    EXPECT_THAT(named("Dedupe").remark, Mentions("full: 2 of 2"));
    EXPECT_EQ(named("Dedupe").hasSeen("a"), true);
    EXPECT_EQ(named("Dedupe").hasSeen("c"), false);
    EXPECT_THAT(errorOf(tableOf(workflowData(), {named("seenIds")})), Mentions("only reads"));
    EXPECT_THAT(problems(), UnorderedElementsAre("seen-list", "history-full"));
}

TEST_P(N8n, ADataTableOpensByItsNameAndNoOtherTableIsChanged)
{
    n8n.addDataTable();
    n8n.add({{900, "waiting"}});
    const auto store = storeFor(n8n.db.definition(ReleaseBy::Delete, "Claims"));
    EXPECT_EQ(store->ledger().title(), "Claims");
    EXPECT_EQ(must(planRepair(*store, Action::Release, Filter{.keys = {"held"}})).steps.first().verdict.reason,
              Reason::HolderAlive);
    n8n.db.run("UPDATE " + n8n.table("execution_entity") + " SET status = 'crashed'");
    EXPECT_EQ(repairNow(*store, Action::Release, {.stuck = true}).count(Outcome::Kind::Changed), 1);

    Definition own = n8n.db.definition(ReleaseBy::Delete, n8n.table("execution_entity"));
    own.mapping = Mapping{.key = {"id"}, .states = {{State::Pending, ledgerdesk::Test::Always}}};
    EXPECT_THAT(errorOf(planRepair(*storeFor(own), Action::Release, Filter{.keys = {"900"}})), Mentions("n8n"));
}

TEST_P(N8n, WorkflowsAreFaultedOnlyForWhatLetsDuplicatesThrough)
{
    const QString claim = R"j({"name": "Claim", "type": "n8n-nodes-base.postgres", "typeVersion": 2.6, "parameters": {
        "query": "INSERT INTO ledger (idempotency_key) VALUES ($1) ON CONFLICT DO NOTHING RETURNING id", "options": {"queryReplacement": "%1"}}})j";
    const QString work = R"({"name": "Work", "type": "n8n-nodes-base.httpRequest"})";
    const QString rows =
        R"({"name": "%1", "type": "n8n-nodes-base.dataTable", "parameters": {"operation": "%1", "dataTableId": {"value": "xyz"}}})";
    n8n.addWorkflow("good", "Guarded",
                    '[' + claim.arg("={{ [$json.id, $execution.id] }}") +
                        R"(, {"name": "If", "type": "n8n-nodes-base.if"}, )" + work + ']');
    n8n.addWorkflow("log", "Logs", '[' + rows.arg("insert") + ']');
    for (const QString& name : n8nWorkflowNames())
        n8n.addWorkflow(
            name, name,
            QJsonDocument(QJsonDocument::fromJson(n8nWorkflow(name, {}).toUtf8())["nodes"].toArray()).toJson());
    EXPECT_THAT(problems(), IsEmpty());

    n8n.addWorkflow("bad", "Unguarded", '[' + claim.arg("={{ $json.id }},{{ $execution.id }}") + ", " + work + ']');
    n8n.addWorkflow("lock", "Locks", '[' + rows.arg("rowNotExists") + ", " + rows.arg("insert") + ']');
    EXPECT_THAT(problems(), UnorderedElementsAre("unguarded-claim", "comma-parameters", "data-table-lock"));
}

INSTANTIATE_ON(N8n, Engine::Sqlite, Engine::Postgres);

} // namespace

} // namespace ledgerdesk
