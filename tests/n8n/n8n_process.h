#pragma once

#include "tests/support/expect.h"
#include "tests/support/program.h"
#include "tests/support/servers.h"

#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QTest>

#include <map>
#include <vector>

namespace ledgerdesk {

/// A real n8n on loopback, with everything that would call out turned off.
class N8nProcess {
public:
    explicit N8nProcess(const Address& database)
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        for (const auto& [name, value] : std::map<QString, QString>{
                 {"N8N_USER_FOLDER", scratchPath("n8n-" + database.database)},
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

    QString apiKey() const { return m_apiKey; }
    QString url() const { return request({}).url().toString(); }
    QString urlOf(const QString& webhook) const { return request("/webhook/" + webhook).url().toString(); }

    QJsonDocument post(const QString& path, const QJsonObject& body) { return must(answer(send(path, body))); }
    QNetworkReply* send(const QString& path, const QJsonObject& body)
    {
        return m_network.post(request(path), QJsonDocument(body).toJson());
    }

    QString addCredential(const Address& address)
    {
        const QJsonObject login{{"host", address.host},
                                {"port", address.port.toInt()},
                                {"database", address.database},
                                {"user", address.user},
                                {"password", address.engine == Engine::Mysql ? address.password : "unused"}};
        return post("/rest/credentials", {{"name", "ledger"},
                                          {"type", address.engine == Engine::Mysql ? "mySql" : "postgres"},
                                          {"data", login}})["data"]["id"]
            .toString();
    }

    /// Each node leads to the next. Returns the workflow's id.
    QString publish(const QString& name, const QJsonArray& nodes)
    {
        QJsonObject connections;
        for (qsizetype next = 1; next < nodes.size(); ++next)
            connections[nodes[next - 1]["name"].toString()] =
                QJsonDocument::fromJson(QString(R"({"main": [[{"node": "%1", "type": "main", "index": 0}]]})")
                                            .arg(nodes[next]["name"].toString())
                                            .toUtf8())
                    .object();
        const QString id =
            post("/api/v1/workflows",
                 {{"name", name}, {"nodes", nodes}, {"connections", connections}, {"settings", QJsonObject()}})["id"]
                .toString();
        post("/api/v1/workflows/" + id + "/activate", {});
        return id;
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

inline QJsonObject n8nNode(const QString& type, double version, const QJsonObject& parameters)
{
    return QJsonObject{{"name", type},
                       {"type", "n8n-nodes-base." + type},
                       {"typeVersion", version},
                       {"position", QJsonArray{0, 0}},
                       {"parameters", parameters}};
}

/// The shipped workflow as its user would finish it: with a credential, and with a side effect in place of "Work".
inline QJsonObject finished(const QString& path, const QString& credential)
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

} // namespace ledgerdesk
