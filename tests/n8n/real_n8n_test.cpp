#include "core/base/text.h"
#include "core/health/health.h"
#include "core/service/init.h"
#include "core/service/opening.h"
#include "core/service/stores.h"
#include "tests/support/database.h"
#include "tests/support/program.h"

#include <QDeadlineTimer>
#include <QJsonArray>
#include <QJsonObject>
#include <QJsonValue>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QNetworkRequest>
#include <QTest>
#include <QUrl>

#include <map>
#include <vector>

namespace ledgerdesk {

namespace {

/// A real n8n on loopback, with everything that would call out turned off.
class N8nProcess {
public:
    explicit N8nProcess(const Address& database)
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const auto& [name, value] : std::map<QString, QString>{
                 {"N8N_USER_FOLDER", scratchPath("n8n")},
                 {"N8N_LISTEN_ADDRESS", "127.0.0.1"},
                 {"N8N_PORT", QString::number(m_port)},
                 {"N8N_RUNNERS_BROKER_PORT", QString::number(freePort())},
                 {"N8N_SECURE_COOKIE", "false"},
                 {"N8N_DISABLED_MODULES", "mcp-registry,mcp,instance-ai,chat-hub,workflow-builder,community-packages,"
                                          "quick-connect,external-secrets,source-control"},
                 {"DB_TYPE", "postgresdb"},
                 {"DB_POSTGRESDB_HOST", database.host},
                 {"DB_POSTGRESDB_PORT", database.port},
                 {"DB_POSTGRESDB_USER", database.user},
                 {"DB_POSTGRESDB_DATABASE", database.database}})
            environment.insert(name, value);
        for (const QString feature :
             {"DIAGNOSTICS", "VERSION_NOTIFICATIONS", "VERSION_NOTIFICATIONS_WHATS_NEW", "TEMPLATES",
              "LICENSE_AUTO_RENEW", "COMMUNITY_PACKAGES", "VERIFIED_PACKAGES", "UNVERIFIED_PACKAGES", "DYNAMIC_BANNERS",
              "HIRING_BANNER", "PERSONALIZATION", "AI_GATEWAY", "AGENTS_TRACING", "OTEL"})
            environment.insert("N8N_" + feature + "_ENABLED", "false");
        environment.insert("N8N_LICENSE_DETACH_FLOATING_ON_SHUTDOWN", "false");

        m_process.setProcessEnvironment(environment);
        m_process.setProcessChannelMode(QProcess::MergedChannels);
        m_process.setStandardOutputFile(scratchPath("n8n.log"));
        m_process.setChildProcessModifier([] { setsid(); }); // So that its task runner can be ended with it.
        m_network.setProxy(QNetworkProxy::NoProxy);
    }
    ~N8nProcess() { crash(); }
    Q_DISABLE_COPY_MOVE(N8nProcess)

    void start()
    {
        m_process.start("node", {qEnvironmentVariable("LEDGERDESK_N8N"), "start"});
        until([&] { return answer(m_network.get(request("/healthz/readiness"))).has_value(); }, "n8n");
    }

    void crash()
    {
        if (m_process.processId() > 0)
            kill(-static_cast<pid_t>(m_process.processId()), SIGKILL);
        m_process.waitForFinished();
    }

    void signUp()
    {
        until(
            [&] {
                return answer(send("/rest/owner/setup", {{"email", "owner@example.com"},
                                                         {"firstName", "Test"},
                                                         {"lastName", "Owner"},
                                                         {"password", "Only4tests"}}))
                    .has_value();
            },
            "an owner");
        const QJsonValue scopes = must(answer(m_network.get(request("/rest/api-keys/scopes"))))["data"];
        m_apiKey = post("/rest/api-keys",
                        {{"label", "tests"}, {"scopes", scopes}, {"expiresAt", QJsonValue()}})["data"]["rawApiKey"]
                       .toString()
                       .toUtf8();
    }

    QJsonDocument post(const QString& path, const QJsonObject& body) { return must(answer(send(path, body))); }
    QNetworkReply* send(const QString& path, const QJsonObject& body)
    {
        return m_network.post(request(path), QJsonDocument(body).toJson());
    }

    /// On a connection each, so that they do arrive together.
    void deliver(const QString& webhook, const QString& key, int times = 1) const
    {
        std::vector<QNetworkAccessManager> senders(times);
        QList<QNetworkReply*> replies;
        for (QNetworkAccessManager& sender : senders) {
            sender.setProxy(QNetworkProxy::NoProxy);
            replies << sender.post(request("/webhook/" + webhook),
                                   QJsonDocument(QJsonObject{{"orderId", key}}).toJson());
        }
        for (QNetworkReply* reply : replies)
            must(answer(reply));
    }

    static Result<QJsonDocument> answer(QNetworkReply* reply)
    {
        if (!QTest::qWaitFor([&] { return reply->isFinished(); }, 120'000) || reply->error() != QNetworkReply::NoError)
            return fail(reply->errorString() + ' ' + reply->readAll());
        return QJsonDocument::fromJson(reply->readAll());
    }

    static void until(const std::function<bool()>& condition, const QString& what)
    {
        for (const QDeadlineTimer deadline(5min); !condition(); QTest::qWait(300)) {
            if (deadline.hasExpired())
                throw std::runtime_error(
                    ("Waited in vain for " + what + '\n' + readFile(scratchPath("n8n.log")).right(3000)).toStdString());
        }
    }

private:
    QNetworkRequest request(const QString& path) const
    {
        QNetworkRequest made(QUrl(QString("http://127.0.0.1:%1%2").arg(m_port).arg(path)));
        made.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
        made.setRawHeader("X-N8N-API-KEY", m_apiKey);
        return made;
    }

    int m_port = freePort();
    QProcess m_process;
    QNetworkAccessManager m_network;
    QByteArray m_apiKey;
};

/// The shipped workflow as its user would finish it: with a credential, and with a side effect in place of "Work".
QJsonObject finished(const QString& path, const QString& credential)
{
    QJsonObject workflow = QJsonDocument::fromJson(readFile(path).toUtf8()).object();
    QJsonArray nodes;
    for (const QJsonValue value : workflow["nodes"].toArray()) {
        QJsonObject node = value.toObject();
        if (node["name"] == "Work") {
            node["type"] = "n8n-nodes-base.postgres";
            node["typeVersion"] = 2.6;
            node["parameters"] = QJsonObject{
                {"operation", "executeQuery"},
                {"query", "SELECT work($1)"},
                {"options", QJsonObject{{"queryReplacement", "={{ [$('Claim').item.json.idempotency_key] }}"}}}};
        }
        if (node["type"] == "n8n-nodes-base.postgres")
            node["credentials"] = QJsonObject{{"postgres", QJsonObject{{"id", credential}, {"name", "ledger"}}}};
        nodes << node;
    }
    workflow["nodes"] = nodes;
    return workflow;
}

TEST(RealN8n, RunsTheShippedWorkflowsOnceForEachKeyAndRecoversFromACrash)
{
    const Database db(Engine::Postgres);
    const Database own(Engine::Postgres);
    ASSERT_EQ(runProgram({"init", db.address.text(), "--n8n-workflows", scratchPath("workflows")}).status, 0);
    db.run("CREATE TABLE effects (key text);\nCREATE TABLE hangs (key text);\nINSERT INTO hangs VALUES ('crash')");
    db.run("CREATE FUNCTION work(k text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN "
           "IF EXISTS (SELECT FROM hangs WHERE key = k) THEN PERFORM pg_sleep(600); END IF; "
           "IF k IN ('declined', 'long declined') THEN RAISE 'NOT DONE - Card declined'; END IF; "
           "IF k LIKE '%timed out' THEN RAISE 'Timed out'; END IF; INSERT INTO effects VALUES (k); "
           "END $$");
    const auto ledgerdesk = [&](const QString& command, const QStringList& more) {
        return runProgram(
            QStringList{command, db.address.text(), "--n8n", own.address.text(), "--stuck-after", "1s", "--json"} +
            more);
    };
    const auto untilStatus = [&](const QString& key, const QString& status) {
        N8nProcess::until(
            [&] { return db.value("SELECT status FROM run_ledger WHERE idempotency_key = " + db.text(key)) == status; },
            key + ' ' + status);
    };

    N8nProcess n8n(own.address);
    n8n.start();
    n8n.signUp();
    const QJsonObject login{{"host", db.address.host},
                            {"port", db.address.port.toInt()},
                            {"database", db.address.database},
                            {"user", db.address.user},
                            {"password", "unused"}};
    const QString credential =
        n8n.post("/rest/credentials", {{"name", "ledger"}, {"type", "postgres"}, {"data", login}})["data"]["id"]
            .toString();
    for (const QString& name : n8nWorkflowNames()) {
        const QString id =
            n8n.post("/api/v1/workflows", finished(scratchPath("workflows/" + name + ".json"), credential))["id"]
                .toString();
        n8n.post("/api/v1/workflows/" + id + "/activate", {});
    }
    const auto untilServed = [&](const QString& webhook) {
        N8nProcess::until(
            [&] { return N8nProcess::answer(n8n.send("/webhook/" + webhook, {{"orderId", webhook}})).has_value(); },
            webhook);
        untilStatus(webhook, "done");
    };
    std::ranges::for_each(n8nWorkflowNames(), untilServed);

    n8n.deliver("once-per-key", "burst, with a comma", 50);
    N8nProcess::until([&] { return db.count("run_ledger WHERE status = 'done' AND duplicate_count = 49") == 1; },
                      "fifty deliveries");
    EXPECT_EQ(db.count("effects WHERE key = 'burst, with a comma'"), 1);
    for (const auto& [webhook, key] : {std::pair{"once-per-key", "declined"}, {"long-work", "long declined"}}) {
        n8n.deliver(webhook, key);
        untilStatus(key, "failed");
    }
    EXPECT_EQ(db.count("run_ledger WHERE error LIKE '%Card declined%'"), 2);

    for (const auto& [webhook, key] : {std::pair{"once-per-key", "timed out"}, {"long-work", "long timed out"}})
        n8n.deliver(webhook, key);
    N8nProcess::until([&] { return db.count("run_ledger WHERE error LIKE '%Timed out%'") == 2; }, "the errors");
    EXPECT_EQ(db.count("run_ledger WHERE status = 'pending'"), 2);
    db.run("DELETE FROM run_ledger WHERE status = 'pending'");

    const QStringList release{"--key", "crash", "--reason", "n8n was killed", "--yes"};
    const auto holder = [&] {
        return ledgerdesk("list", {"--key", "crash"}).json()[0]["execution"]["status"].toString();
    };
    n8n.deliver("once-per-key", "crash");
    N8nProcess::until([&] { return db.count("pg_stat_activity WHERE wait_event = 'PgSleep'") == 1; }, "the work");
    db.run("UPDATE run_ledger SET created_at = {ago:9h}, claimed_at = {ago:9h} WHERE status = 'pending'");
    EXPECT_EQ(holder(), "running");
    EXPECT_EQ(ledgerdesk("release", release).status, 3);

    n8n.crash();
    EXPECT_THAT(ledgerdesk("check", {}).out, Mentions("silent-holders"));
    db.run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep';\nDELETE FROM hangs");
    n8n.start();
    N8nProcess::until([&] { return holder() == "crashed"; }, "the crash to show");
    const Ran released = ledgerdesk("release", release);
    ASSERT_EQ(released.status, 0) << released.out.toStdString();
    EXPECT_THAT(released.out, Mentions("crashed, in Once for each key"));
    untilServed("once-per-key");
    n8n.deliver("once-per-key", "crash");
    untilStatus("crash", "done");
    EXPECT_EQ(db.count("effects WHERE key = 'crash'"), 1);

    // A sub-workflow claims, and its parent then fails. The parent's draft has a fault that was never published.
    const auto publish = [&](const QString& name, const QJsonArray& nodes) {
        QJsonObject connections;
        for (qsizetype next = 1; next < nodes.size(); ++next)
            connections[nodes[next - 1]["name"].toString()] =
                QJsonDocument::fromJson(QString(R"({"main": [[{"node": "%1", "type": "main", "index": 0}]]})")
                                            .arg(nodes[next]["name"].toString())
                                            .toUtf8())
                    .object();
        const QString id =
            n8n.post(
                   "/api/v1/workflows",
                   {{"name", name}, {"nodes", nodes}, {"connections", connections}, {"settings", QJsonObject()}})["id"]
                .toString();
        n8n.post("/api/v1/workflows/" + id + "/activate", {});
        return id;
    };
    const auto node = [](const QString& type, double version, const QJsonObject& parameters) {
        return QJsonObject{{"name", type},
                           {"type", "n8n-nodes-base." + type},
                           {"typeVersion", version},
                           {"position", QJsonArray{0, 0}},
                           {"parameters", parameters}};
    };
    const QJsonArray shipped = finished(scratchPath("workflows/once-per-key.json"), credential)["nodes"].toArray();
    const QString child =
        publish("Claims", {node("executeWorkflowTrigger", 1.1, {{"inputSource", "passthrough"}}), shipped[1]});
    const QString parent = publish("Calls", {node("webhook", 2, {{"httpMethod", "POST"}, {"path", "calls"}}),
                                             node("executeWorkflow", 1, {{"workflowId", child}}),
                                             node("stopAndError", 1, {{"errorMessage", "Died"}})});
    N8nProcess::until([&] { return N8nProcess::answer(n8n.send("/webhook/calls", {{"orderId", "sub"}})).has_value(); },
                      "the parent");
    N8nProcess::until(
        [&] {
            return own.count("execution_entity WHERE status = 'error' AND \"workflowId\" = " + own.text(parent)) == 1;
        },
        "its failure");
    db.run("UPDATE run_ledger SET created_at = {ago:9h}, claimed_at = {ago:9h} WHERE status = 'pending'");
    EXPECT_THAT(ledgerdesk("release", {"--key", "sub", "--reason", "why"}).out,
                testing::AllOf(Mentions("It is unclear"), Mentions("Called by")));
    const QJsonObject faulty = node(
        "postgres", 2.6,
        {{"query", "SELECT $1, $2"}, {"options", QJsonObject{{"queryReplacement", "={{ $json.a }}, {{ $json.b }}"}}}});
    own.run("UPDATE workflow_entity SET nodes = " +
            own.text(QJsonDocument(QJsonArray{faulty}).toJson(QJsonDocument::Compact)) +
            " WHERE id = " + own.text(parent));

    EXPECT_THAT(must(checkHealth(must(findWorkflowData({.address = own.address})), openerWith())).findings,
                testing::IsEmpty());
    for (const Candidate& candidate : must(listTables(own.address)))
        EXPECT_EQ(candidate.score, 0) << candidate.name().toStdString();
    EXPECT_THAT(textsOf(must(findWorkflowData({.address = own.address})).tables,
                        [](const EntryTable& table) { return table.ledger.title(); }),
                testing::IsEmpty());
}

} // namespace

} // namespace ledgerdesk
