#include "core/backends/redis/redis_client.h"
#include "core/base/text.h"
#include "core/model/destination.h"
#include "core/store/audit_record.h"
#include "tests/support/commands.h"
#include "tests/support/shop.h"

#include <QThread>

#include <csignal>
#include <future>

namespace ledgerdesk {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::Not;

QStringList keysSentTo(const HttpWorker& worker)
{
    return textsOf(worker.requests(), [](const HttpWorker::Request& request) { return request.key(); });
}

/// Orders 5 to 12 were stuck, and have been released.
class Delivering : public ThroughCommands {
protected:
    QStringList sending(const HttpWorker& worker) const
    {
        return {"--repair", repair, "--to",     worker.url(), "--body", "payload",
                "--rate",   "1000", "--reason", "again",      "--yes"};
    }
    Ran deliver(const HttpWorker& worker, const QStringList& more = {}) const
    {
        return run("deliver", sending(worker) + more);
    }
    QStringList findings() const
    {
        db.run("UPDATE ledgerdesk_audit_ledger SET repaired_at = " + db.text(auditTime(localNow() - 20min)) +
               " WHERE action = 'release'");
        return textsIn(run("check").json().array(), "id");
    }

    Shop shop{db, 20, 5, 8};
    const QString repair = release({"--stuck"}).json()["repair"].toString();
};
INSTANTIATE_ON_EACH_ENGINE(Delivering);

class DeliveringOnce : public Delivering {};
INSTANTIATE_ON(DeliveringOnce, Engine::Sqlite);

TEST_P(Delivering, SendsEachFreeKeyOnceWithThePayloadThatItsRowHad)
{
    const HttpWorker worker([&, work = shop.worker()](const HttpWorker::Request& request) {
        // Meanwhile the provider delivers a later one by itself.
        work({{{"webhook-id", "evt_9"}}});
        return work(request);
    });
    EXPECT_THAT(textsIn(run("deliver", sending(worker).first(10)).json()["planned"]),
                ElementsAreArray(Shop::keys(5, 13)));
    EXPECT_THAT(textsIn(run("check").json().array(), "id"), Not(Contains("released-not-run")));
    EXPECT_THAT(findings(), Contains("released-not-run"));
    EXPECT_TRUE(worker.requests().isEmpty());

    const Ran sent = deliver(worker, {"--key-header", "Idempotency-Key"});
    EXPECT_EQ(sent.json()["sent"].toInt(), 7) << qPrintable(sent.err);
    EXPECT_THAT(refusalOf(sent, "evt_9"), Mentions("not free"));
    EXPECT_THAT(keysSentTo(worker), ElementsAreArray(Shop::keys(5, 9) + Shop::keys(10, 13)));
    EXPECT_EQ(worker.requests().value(0).body, Shop::payloadOf(5).toUtf8());
    EXPECT_EQ(worker.requests().value(0).headers["idempotency-key"], "evt_5");
    EXPECT_THAT(findings(), Not(Contains("released-not-run")));
    EXPECT_EQ(deliver(worker).json()["sent"].toInt(-1), 0);

    const QString report = scratchPath("incident.html");
    run("report", {"--repair", repair, "--output", report, "--amount", "payload.amount"});
    EXPECT_THAT(readFile(report), testing::AllOf(Mentions("Delivered: 7"), Mentions("72.00 EUR")));
}

TEST_P(Delivering, AfterAKillNothingIsSentTwice)
{
    std::atomic<int> received = 0;
    std::atomic<qint64> process = 0;
    const HttpWorker worker([&, work = shop.worker()](const HttpWorker::Request& request) {
        if (++received != 3)
            return work(request);
        kill(static_cast<pid_t>(process), SIGKILL); // The worker has it, and has yet to claim it.
        return QByteArray();
    });
    QProcess program;
    program.start(LEDGERDESK_PROGRAM, QStringList{"deliver", db.address.text()} + sending(worker));
    process = program.processId();
    program.waitForFinished();
    EXPECT_THAT(refusalOf(deliver(worker), "evt_7"), Mentions("sent already"));
    EXPECT_THAT(keysSentTo(worker), ElementsAreArray(Shop::keys(5, 13)));
    EXPECT_EQ(deliver(worker, {"--again"}).json()["sent"].toInt(), 1);
}

TEST_P(Delivering, TwoOperatorsAtOnceSendNothingTwice)
{
    const HttpWorker worker([work = shop.worker()](const HttpWorker::Request& request) {
        QThread::msleep(30);
        return work(request);
    });
    std::future<Ran> other = std::async(std::launch::async, [&] { return deliver(worker); });
    deliver(worker);
    other.get();
    deliver(worker);
    EXPECT_THAT(keysSentTo(worker), testing::UnorderedElementsAreArray(Shop::keys(5, 13)));
}

TEST_P(DeliveringOnce, TheRestWaitUnlessTheTrialRunIsAcceptedAndClaimed)
{
    const HttpWorker elsewhere(shop.worker());
    for (const auto& [answer, said] : {std::pair<QByteArray, QString>{"401 No", "HTTP 401"},
                                       {"307 There\r\nLocation: " + elsewhere.url().toUtf8(), "never followed"},
                                       {"200 OK", "does not show that key claimed"}}) {
        const HttpWorker worker([answer](const HttpWorker::Request&) { return answer; });
        const Ran sent = deliver(worker, {"--timeout", "1s"});
        EXPECT_EQ(sent.status, 3);
        EXPECT_THAT(sent.err, Mentions(said));
        EXPECT_THAT(keysSentTo(worker), ElementsAre("evt_5"));
    }
    EXPECT_TRUE(elsewhere.requests().isEmpty());
}

TEST_P(DeliveringOnce, EachWorkflowHasATrialRunAndCanBeSentByItself)
{
    db.run("UPDATE ledgerdesk_audit_ledger SET workflow = 'refunds' WHERE bare_key IN ('evt_7', 'evt_8')");
    const HttpWorker worker(shop.worker());
    EXPECT_THAT(deliver(worker).json()["error"].toString(), Mentions("claimed by another workflow"));
    EXPECT_EQ(deliver(worker, {"--workflow", "orders"}).json()["sent"].toInt(), 4);
    EXPECT_THAT(keysSentTo(worker), Not(Contains("evt_8")));
}

TEST_P(DeliveringOnce, ABusyWorkerIsWaitedForAndSilenceIsUnknown)
{
    bool wasBusy = false;
    const HttpWorker worker([&, work = shop.worker()](const HttpWorker::Request& request) -> QByteArray {
        if (request.key() == "evt_6" && !std::exchange(wasBusy, true))
            return "429 Busy\r\nRetry-After: 2";
        return request.key() == "evt_7" ? QByteArray() : work(request);
    });
    const Ran sent = deliver(worker);
    EXPECT_THAT(textsIn(sent.json()["unknown"], "key"), ElementsAre("evt_7"));
    deliver(worker);
    ASSERT_THAT(keysSentTo(worker), ElementsAreArray(Shop::keys(5, 7) + Shop::keys(6, 13)));
    EXPECT_GE(worker.requests()[2].at - worker.requests()[1].at, 2s);
}

TEST_P(DeliveringOnce, TheSecretIsInNoFileAndPlainHttpGoesOnlyToThisComputer)
{
    const HttpWorker worker(shop.worker());
    const QStringList command = QStringList{"deliver", db.address.text(), "--sign", "stripe"} + sending(worker);
    EXPECT_THAT(runProgram(command).err, Mentions("LEDGERDESK_SIGNING_SECRET"));
    const Ran sent = runProgram(command, {{"LEDGERDESK_SIGNING_SECRET", "plainword"}});
    EXPECT_TRUE(worker.requests().value(0).headers["stripe-signature"].contains(",v1="));
    EXPECT_THAT(sent.out + sent.err + run("audit", {"--reveal"}).out, Not(Mentions("plainword")));
    for (const char* url :
         {"http://shop.invalid/hook", "http://127.0.0.1.shop.invalid/", "https://me:pw@shop.invalid/", "file:///tmp/x"})
        EXPECT_FALSE(checkDestination({.url = url, .body = "payload"}, {})) << url;
    EXPECT_THAT(run("deliver", {"--repair", repair, "--to", "demo:worker", "--body", "payload", "--reason", "why"}).err,
                Mentions("Only a demo"));
}

TEST_P(Delivering, AKeyStaysInSightUntilItIsClosedUnlessItsOutcomeCannotBeSeen)
{
    const auto close = [&](const QStringList& more) {
        return run("close", QStringList{repair, "--reason", "cancelled", "--yes"} + more);
    };
    EXPECT_EQ(close({"--key", "evt_5"}).json()["changed"].toInt(), 1);
    EXPECT_EQ(close({"--key", "evt_5"}).status, 3);
    const HttpWorker worker(shop.worker());
    EXPECT_THAT(refusalOf(deliver(worker, {"--key", "evt_5"}), "evt_5"), Mentions("closed"));
    EXPECT_THAT(textsIn(run("audit", {"--key", "evt_5"}).json().array(), "since"), Contains("closed"));
    EXPECT_THAT(findings(), Contains("released-not-run"));
    db.run("UPDATE ledgerdesk_audit_ledger SET format = 1");
    EXPECT_THAT(findings(), Not(Contains("released-not-run")));
    db.run("UPDATE ledgerdesk_audit_ledger SET format = 2;\nUPDATE ledger SET created_at = {ago:1m}");
    EXPECT_THAT(findings(), Not(Contains("released-not-run")));
    EXPECT_THAT(refusalOf(deliver(worker), "evt_6"), Mentions("forgotten"));
    db.run("UPDATE ledger SET created_at = {ago:2h};\nINSERT INTO ledger (idempotency_key, status, created_at) VALUES "
           "('evt_6', 'queued', {ago:1s})");
    EXPECT_EQ(close({}).json()["changed"].toInt(), 7);
    EXPECT_THAT(findings(), Not(Contains("released-not-run")));
}

TEST(DeliveringOnRedis, GoesFromTheEmailToEveryOrderDone)
{
    const std::unique_ptr<Server> server = startRedis();
    const auto put = [address = server->address()](int order, const char* status, Duration age) {
        must(RedisClient(address).call({"HSET", "run:" + QByteArray::number(order), "status", status, "created_at",
                                        Zone().iso(localNow() - age).toUtf8(), "payload",
                                        Shop::payloadOf(order).toUtf8()}));
    };
    for (int order = 0; order < 12; ++order)
        put(order, order >= 4 && order < 8 ? "pending" : "done", 3h - order * 1min);
    const auto run = [&](const QString& command, const QStringList& more) {
        return runProgram(QStringList{command, server->address().text(), "--table", "run:*", "--release-by", "delete",
                                      "--json"} +
                          more)
            .json();
    };
    EXPECT_THAT(textsIn(run("list", {"--find", "c6@example"}).array(), "key"), ElementsAre("run:6"));
    const QJsonDocument summary = run("summary", {"--where", "payload.order=ORD-6", "--amount", "payload.amount"});
    EXPECT_EQ(summary["runs"].toInt(), 1);
    EXPECT_THAT(textsIn(summary["amounts"], "total"), ElementsAre("6.50"));
    const QString file = writeScratchFile("redis.csv", Shop::csvOf({0, 1, 2, 3, 4, 5, 8, 9, 10, 11}).toUtf8());
    const QString repair = run("reconcile", {"--stuck", "--against", file, "--match", "payload.order=Order", "--reason",
                                             "outage", "--yes"})["repair"]
                               .toString();
    const HttpWorker worker([&](const HttpWorker::Request& request) {
        put(request.key().sliced(4).toInt(), "done", 0s);
        return "200 OK";
    });
    EXPECT_EQ(run("deliver",
                  {"--repair", repair, "--to", worker.url(), "--body", "payload", "--reason", "again", "--yes"})["sent"]
                  .toInt(),
              2);
    EXPECT_THAT(keysSentTo(worker), ElementsAre("run:6", "run:7"));
    EXPECT_EQ(run("summary", {})["done"].toInt(), 12);
}

} // namespace
} // namespace ledgerdesk
