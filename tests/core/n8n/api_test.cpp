#include "core/connect/parse_address.h"
#include "core/n8n/open_n8n.h"
#include "tests/support/commands.h"
#include "tests/support/http_worker.h"

#include <QUrlQuery>

// What a real n8n cannot be made to do. ./dev test-n8n compares the rest with a real one's database.

namespace ledgerdesk {
namespace {

/// Lists executions as n8n 1 does, and is busy once.
class BusyN8n : public testing::Test {
protected:
    QByteArray answer(const HttpWorker::Request& request)
    {
        if (request.headers["x-n8n-api-key"] != "s3cret")
            return "401 No";
        if (++requests == 4)
            return "429 Slow down\r\nRetry-After: 1";
        const QUrl url(request.target);
        const QUrlQuery query(url);
        const QString status = query.queryItemValue("status");
        const int limit = query.queryItemValue("limit").toInt();
        if (status == "new" || limit > 250)
            return "400 No";
        if (!url.path().endsWith("executions"))
            return url.path().endsWith("workflows") ? "200 OK\r\n\r\n{\"data\": []}" : "404 No";
        QJsonArray page;
        int id = query.hasQueryItem("cursor") ? query.queryItemValue("cursor").toInt() : 3000;
        for (; id > 1000 && page.size() < limit; --id) {
            const QString own = id % 500 == 0 ? "running" : "error";
            if (own == (status.isEmpty() ? "error" : status))
                page << QJsonObject{
                    {"id", QString::number(id)}, {"status", own}, {"retryOf", id == 3000 ? "1001" : QJsonValue()}};
        }
        return "200 OK\r\n\r\n" +
               QJsonDocument(
                   QJsonObject{{"data", page}, {"nextCursor", id > 1000 ? QString::number(id) : QJsonValue()}})
                   .toJson();
    }

    int requests = 0;
    HttpWorker server{std::bind_front(&BusyN8n::answer, this)};
};

TEST_F(BusyN8n, IsAskedInBulkAndLeftAloneForAsLongAsItSays)
{
    Address address = must(parseAddress(server.url()));
    address.password = "s3cret";
    const auto n8n = openN8n({address});
    const auto ids = std::views::iota(qint64{501}, qint64{1701}) | std::ranges::to<QList>();
    const QHash<qint64, Execution> found = must(n8n->executions(ids));
    EXPECT_EQ(found.size(), 700);
    EXPECT_EQ(found[1500].status, Execution::Status::Running);
    EXPECT_EQ(found[1001].retries, (QList<Execution::Relative>{{3000, Execution::Status::Running}}));

    const QList<HttpWorker::Request> first = server.requests();
    EXPECT_LT(first.size(), 16);
    EXPECT_GE(first[4].at - first[3].at, 990ms);
    EXPECT_EQ(must(n8n->executions(ids)), found);
    EXPECT_EQ(server.requests().size() - first.size(), 4);
}

TEST_F(BusyN8n, ThatRejectsTheKeyLetsNoClaimGoUnforced)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.addStuck(1);
    db.run("UPDATE ledger SET execution_id = '1200'");
    const auto release = [&](const QString& key) {
        return runProgram({"release", db.address.text(), "--n8n", server.url(), "--stuck", "--release-by", "delete",
                           "--reason", "why", "--yes"},
                          {{"N8N_API_KEY", key}});
    };
    const Ran refused = release("wr0ng");
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.err, testing::AllOf(Mentions("rejected the API key"), testing::Not(Mentions("wr0ng"))));
    EXPECT_EQ(release("s3cret").status, 0);
    EXPECT_EQ(db.count("ledger"), 0);
}

TEST(N8nUrls, MayBeOfAnyPageAndCarryTheKeyOnlyWhereItIsSafe)
{
    for (const char* page :
         {"", "/", "/api/v1", "/api/v1/", "/home/workflows", "/workflow/a1/executions/7?projectId=2#top"})
        EXPECT_EQ(must(parseAddress(QString("https://acme.app.n8n.cloud") + page)).text(),
                  "https://acme.app.n8n.cloud/")
            << page;
    EXPECT_EQ(must(parseAddress("https://example.com:8443/tools/n8n/home")).text(),
              "https://example.com:8443/tools/n8n");
    EXPECT_THAT(errorOf(parseAddress("https://me:hunter2@example.com")), testing::Not(Mentions("hunter2")));
    Address plain = must(parseAddress("http://n8n.invalid"));
    plain.password = "s3cret";
    EXPECT_THAT(errorOf(openN8n({plain})->connect()), Mentions("Plain HTTP"));
}

} // namespace
} // namespace ledgerdesk
