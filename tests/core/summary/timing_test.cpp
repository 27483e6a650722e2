#include "core/service/counting.h"
#include "core/service/ledger_service.h"
#include "core/service/opening.h"
#include "tests/support/commands.h"

namespace ledgerdesk {
namespace {

class RunTimesOf : public ThroughCommands {};
INSTANTIATE_ON_EACH_ENGINE(RunTimesOf);

TEST_P(RunTimesOf, WorkflowsAndBucketsAreWithinOnePercent)
{
    db.run("CREATE TABLE ledger (id {id}, event_id {key} UNIQUE, workflow {key}, status {key}, started_at {time}, "
           "finished_at {time})");
    const auto stored = [&](Instant time) {
        return db.text(fieldsOf(Zone().toWall(time)).toString("yyyy-MM-dd HH:mm:ss.zzz") + db.pick("Z", "+00", ""));
    };
    QMap<QString, QList<double>> seconds; // By workflow, and by day.
    QList<QStringList> rows{{"'open'", "'stuck'", "'pending'", stored(localNow() - 9h), "NULL"}};
    for (qint64 index = 0; index < 3000; ++index) {
        const QString workflow = index % 3 == 0 ? "slow" : "quick";
        const Duration took(index * 7919 % 1000 * (workflow == "slow" ? index % 997 : 1) + 5);
        const Instant start = localNow() - 24h - index * 3min;
        rows << QStringList{db.text(QString::number(index)), db.text(workflow), "'done'", stored(start),
                            stored(start + took)};
        for (const QString& group : {workflow, Zone::local().stamp(start, ClockStyle::None)})
            seconds[group] << inSeconds(took);
    }
    must(db.connection->insertAll("INSERT INTO ledger (event_id, workflow, status, started_at, finished_at)", rows));

    const QJsonDocument summary = run("summary", {"--durations"}).json();
    qsizetype compared = 0;
    for (const QJsonValue item : QJsonArray::fromVariantList(summary["workflows"].toArray().toVariantList() +
                                                             summary["buckets"].toArray().toVariantList())) {
        QList<double> own = seconds.value(item["name"].toString(item["start"].toString().left(10)));
        std::ranges::sort(own);
        ASSERT_EQ(item["seconds"].isNull(), own.isEmpty());
        for (const int percent : own.isEmpty() ? QList<int>() : QList{50, 95, 99}) {
            const double exact = own[(own.size() * percent + 99) / 100 - 1];
            EXPECT_THAT(item["seconds"]['p' + QString::number(percent)].toDouble(),
                        testing::AllOf(testing::Ge(exact), testing::Le(exact * 1.01)));
            ++compared;
        }
    }
    EXPECT_EQ(compared, seconds.size() * 3);
    EXPECT_EQ(run("summary", {"--durations", "--workflow", "quick"}).json()["seconds"],
              summary["workflows"][0]["seconds"]);
    EXPECT_FALSE(run("summary").json().object().contains("seconds"));
}

TEST_P(RunTimesOf, ALedgerThatRecordsNoEndAreNull)
{
    db.run("CREATE TABLE ledger (event_id {key} PRIMARY KEY, workflow {key}, status {key}, started_at {time});\nINSERT "
           "INTO ledger VALUES ('a', 'w', 'done', {ago:1h})");
    EXPECT_TRUE(run("summary", {"--durations"}).json()["workflows"][0]["seconds"].isNull());
}

/// A hundred keys from last week, each delivered again just now.
class StormOfDuplicates : public ThroughCommands {
protected:
    void SetUp() override
    {
        db.createLedger();
        QList<TestRun> runs;
        for (int index = 0; index < 100; ++index)
            runs << TestRun{'k' + QString::number(index), "done", 7 * 24h};
        db.add(runs);
    }

    void expectItToday(const QString& timedBy) const
    {
        const QJsonDocument summary = run("summary").json();
        EXPECT_EQ(summary["duplicates"]["timed_by"], timedBy);
        EXPECT_EQ(summary["duplicates"]["count"], 100);
        EXPECT_EQ(summary["buckets"][0]["duplicates"].toInt(), 0);
        EXPECT_EQ(summary["buckets"][1]["duplicates"], 100);
        EXPECT_EQ(summary["buckets"][1]["runs"], 0);
        EXPECT_EQ(run("summary", {"--since", "24h"}).json()["duplicates"]["count"], 100);
        EXPECT_EQ(run("summary", {"--until", "24h"}).json()["duplicates"]["count"].toInt(), 0);

        const auto [ledger, whole] = must(countLedger(must(openLedger(db.definition())), {}, {}));
        LedgerService service(ledger);
        for (const Filter& lately : {whole.widened({.since = whole.now - 24h}), Filter{.since = whole.now - 1441min}}) {
            EXPECT_EQ(must(service.overview(whole, lately, {})).workflows.value(0).counts.duplicates, 100);
            EXPECT_EQ(must(service.topDuplicates(whole, lately, 5)).top.size(), 5);
        }
    }

    QStringList findings() const { return textsIn(run("check").json().array(), "id"); }
};
INSTANTIATE_ON_EACH_ENGINE(StormOfDuplicates);

TEST_P(StormOfDuplicates, InACounterShowsAtItsLastSeenTime)
{
    db.run("UPDATE ledger SET duplicate_count = 1, last_seen_at = {ago:5m}");
    expectItToday("last-arrival");
    EXPECT_THAT(findings(), testing::Contains("duplicate-rate"));

    db.run("ALTER TABLE ledger DROP COLUMN last_seen_at");
    EXPECT_EQ(run("summary").json()["duplicates"]["timed_by"], "first-seen");
    EXPECT_EQ(run("summary").json()["buckets"][0]["duplicates"], 100);
}

TEST_P(StormOfDuplicates, InALogOfAllDeliveriesShowsWhenItArrived)
{
    db.run("ALTER TABLE ledger DROP COLUMN duplicate_count;\nALTER TABLE ledger DROP COLUMN last_seen_at;\n"
           "CREATE TABLE deliveries (idempotency_key {key}, first_seen_at {time}, received_at {time});\n"
           "INSERT INTO deliveries SELECT idempotency_key, created_at, {ago:5m} FROM ledger;\n"
           "INSERT INTO deliveries SELECT idempotency_key, created_at, created_at FROM ledger");
    expectItToday("arrival");
    EXPECT_THAT(findings(), testing::Contains("duplicate-rate"));
}

} // namespace
} // namespace ledgerdesk
