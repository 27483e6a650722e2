#include "core/base/text.h"
#include "core/summary/summary_counter.h"
#include "tests/support/database.h"

#include <QRandomGenerator>

namespace ledgerdesk {
namespace {

/// Claims that the server has judged in groups must give the figures that they give one by one.
class ManyClaims : public OnEachEngine {
protected:
    void create(const QString& id, const QString& timeType, const std::function<QString(Duration)>& ago)
    {
        db.run(
            QString("DROP TABLE IF EXISTS ledger;\nCREATE TABLE ledger (id %1, idempotency_key {key} NOT NULL UNIQUE, "
                    "workflow {key}, status {key}, created_at %2 NULL, updated_at %2 NULL, locked_until %2 NULL)")
                .arg(id, timeType));
        const auto seldom = [&] { return random.bounded(150) == 0; };
        const auto rowOf = [&](int number) {
            // Half a minute off any limit of age, so that the two counts cannot fall on either side of one.
            const Duration age = QList<Duration>{0min, 50min, 5h, 22h, 50h, 166h, 300h, 400h}[number % 8] +
                                 random.bounded(180) * 1min + 30s;
            const Duration silence = seldom() ? 30s : age - random.bounded(3) * 1min;
            const QString updated = seldom() ? ago(24h * 365 * 56 + 24h * 3000) : ago(silence);
            return QString("(%1, 'k%1', 'w%2', '%3', %4, %5, %6)")
                .arg(QString::number(number), QString::number(random.bounded(3)),
                     QStringList{"done", "failed", "Pending"}.value(random.bounded(9), "pending"),
                     seldom() ? "NULL" : ago(age), random.bounded(10) == 0 ? "NULL" : updated,
                     seldom() ? ago(-2h) : QStringList{"NULL", ago(age)}[random.bounded(2)]);
        };
        db.run("INSERT INTO ledger VALUES " + textsOf(std::views::iota(1, 900), rowOf).join(", ") + ";\n" +
               db.pick("ANALYZE", "ANALYZE ledger", "ANALYZE TABLE ledger"));
    }

    void compare()
    {
        const auto store = db.open();
        SummaryCounter single({}, 1h);
        must(single.countAll(*store));
        for (const qint64 sliceRows : {300, 100'000}) {
            SummaryCounter grouped({}, 1h, {.sliceRows = sliceRows, .tailRows = 50, .mostClaims = 20});
            must(grouped.countAll(*store));
            EXPECT_THAT(factsOf(grouped.summary()), testing::ElementsAreArray(factsOf(single.summary())));
            must(grouped.refresh(*store));
            must(grouped.recountOldest(*store));
            EXPECT_THAT(factsOf(grouped.summary()), testing::ElementsAreArray(factsOf(single.summary())));
        }
        EXPECT_LT(single.summary().rows({.stuck = true}), single.summary().rows({.states = {State::Pending}}));
    }

    static QList<qint64> factsOf(const Summary& summary)
    {
        const Overview overview = overviewOf(summary, {}, {});
        QList<qint64> facts = overview.claimsByAge.values();
        for (const Bucket& bucket : figuresOf(summary, {}, {}, BucketUnit::Hour).buckets)
            facts << millis(bucket.start) << bucket.counts.of(State::Pending) << bucket.counts.stuck;
        for (const WorkflowCounts& workflow : overview.workflows)
            facts << workflow.counts.runs << workflow.counts.stuck << millis(workflow.oldestClaim.value_or(Instant()));
        return facts;
    }

    QRandomGenerator random{static_cast<quint32>(11 + GTEST_FLAG_GET(random_seed))};
};
INSTANTIATE_ON_EACH_ENGINE(ManyClaims);

TEST_P(ManyClaims, WithTimesAsNumbers)
{
    const Instant now = localNow();
    for (const char* id : {"bigint NOT NULL PRIMARY KEY", "text"}) {
        create(id, "bigint", [&](Duration age) { return QString::number(millis(now - age)); });
        compare();
    }
}

TEST_P(ManyClaims, WithTheEnginesOwnTimes)
{
    const Instant now = localNow();
    for (const char* id : {"bigint NOT NULL PRIMARY KEY", "text"}) {
        create(id, db.pick("TEXT", "timestamptz", "datetime(3)"),
               [&](Duration age) { return db.text(Zone().stamp(now - age) + db.pick("Z", "Z", "")); });
        compare();
    }
}

} // namespace
} // namespace ledgerdesk
