#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/chart_data.h"
#include "core/summary/narrowing.h"
#include "core/summary/overview.h"
#include "core/summary/pager.h"
#include "core/summary/summary_counter.h"
#include "tests/support/database.h"

#include <QRandomGenerator>

namespace ledgerdesk {

namespace {

using testing::ElementsAre;

class Overviews : public OnEachEngine {
protected:
    /// Of several slices, and with too many workflows to keep apart if `mostTallies` is small.
    Summary count(qint64 mostTallies = 100'000)
    {
        store = db.open();
        SummaryCounter counter({}, 1h, {.sliceRows = 40, .tailRows = 10, .mostTallies = mostTallies});
        must(counter.countAll(*store));
        return counter.summary();
    }

    qint64 runsMatching(const Summary& summary, const Filter& filter) const
    {
        return must(readPage(*store, summary, {.filter = filter, .limit = 1000})).size();
    }

    std::unique_ptr<Store> store;
};
INSTANTIATE_ON_EACH_ENGINE(Overviews);

TEST_P(Overviews, EveryFigureLeadsToJustItsRuns)
{
    db.createLedger();
    QRandomGenerator random(11 + GTEST_FLAG_GET(random_seed));
    QList<TestRun> runs;
    for (int i = 300; i > 0; --i)
        runs << TestRun{'k' + QString::number(i),
                        QStringList{"pending", "failed", "failed"}.value(random.bounded(6), "done"), 7s * i * i + 3s,
                        'w' + QString::number(random.bounded(9)), i % 7 == 0 ? i : 0};
    db.add(runs);
    const QString id = db.pick("id + 10000", "(id + 10000)::text", "id + 10000");
    db.run("UPDATE ledger SET error = CASE WHEN id % 4 = 0 THEN 'HTTP 503' WHEN id % 4 = 1 THEN 'HTTP 503 100%_sure!' "
           "ELSE replace('No order #, with Bearer abc#', '#', " +
           id + ") END");

    for (const qint64 mostTallies : {100'000, 20}) {
        const Summary whole = count(mostTallies);
        for (const Filter& filter :
             {Filter(), whole.widened({.since = whole.now - 48h}),
              Filter{.workflow = "w3", .since = whole.now - 100h - 7min, .until = whole.now - 1h}}) {
            const Overview overview = overviewOf(must(summaryFor(*store, whole, filter)), filter, {});
            EXPECT_EQ(overview.figures.total.runs, must(store->page({.filter = filter, .limit = 1000})).size());
            for (const WorkflowCounts& workflow : overview.workflows) {
                Filter own = filter;
                own.workflow = workflow.name;
                EXPECT_EQ(workflow.counts.runs, must(store->page({.filter = own})).size());
            }
            for (const AgeBand band : valuesOf<AgeBand>()) {
                Filter aged = filter;
                aged.age = band;
                EXPECT_EQ(overview.claimsByAge.value(band), runsMatching({}, aged));
            }
            qint64 explained = 0;
            for (const Frequent& error : must(commonestErrors(*store, whole, filter, 3)).top) {
                EXPECT_THAT(error.text, testing::AnyOf("HTTP 503", "HTTP 503 100%_sure!", "No order …, with Bearer …"));
                Filter failed = filter;
                failed.states = {State::Failed};
                failed.error = error.text;
                EXPECT_EQ(error.count, runsMatching({}, failed));
                explained += error.count;
            }
            EXPECT_EQ(explained, overview.figures.total.of(State::Failed));
        }
        EXPECT_THAT(must(mostDuplicatedKeys(*store, whole, {}, 2)).top,
                    ElementsAre(Frequent{"k294", 294}, Frequent{"k287", 287}));
        EXPECT_EQ(runsMatching(whole, {.age = AgeBand::Days}), runsMatching({}, {.age = AgeBand::Days}));
    }
}

TEST_P(Overviews, DuplicatedKeysComeFromRepeatedRowsAndFromALog)
{
    db.run("CREATE TABLE ledger (id {id}, event_id {key}, created_at {time});\nINSERT INTO ledger (event_id, "
           "created_at) VALUES ('a', {ago:1h}), ('b', {ago:1h}), ('b', {ago:1h}), ('b', {ago:1h})");
    Summary whole = count();
    EXPECT_THAT(must(mostDuplicatedKeys(*store, whole, {}, 5)).top, ElementsAre(Frequent{"b", 2}));
    db.run("DELETE FROM ledger WHERE id > 2;\nCREATE UNIQUE INDEX one ON ledger (event_id);\nCREATE TABLE "
           "ledger_duplicates (event_id {key});\nINSERT INTO ledger_duplicates VALUES ('a')");
    whole = count();
    EXPECT_THAT(must(mostDuplicatedKeys(*store, whole, {}, 5)).top, ElementsAre(Frequent{"a", 1}));
}

TEST(Charts, MarkOneSpikeForEachStretchAndNoneForNoise)
{
    const auto spikesAt = [](const QList<qint64>& duplicates) {
        Figures figures{.unit = BucketUnit::Hour};
        for (const qint64 count : duplicates) {
            const Instant start = Instant() + 1h * figures.buckets.size();
            figures.buckets << Bucket{start, start + 1h, {.runs = 1000, .duplicates = count, .coveredRuns = 1000}};
        }
        return textsOf(chartOf(ChartData::Kind::DuplicateRate, {}, figures, {}, {}, Instant()).spikes,
                       [](const Bucket& spike) { return QString::number(spike.start.time_since_epoch() / 1h); });
    };
    EXPECT_THAT(spikesAt({30, 45, 22, 51, 30, 28}), testing::IsEmpty());
    EXPECT_THAT(spikesAt({30, 200, 400, 31, 29, 33, 150, 30}), ElementsAre("2", "6"));
}

} // namespace

} // namespace ledgerdesk
