#include "core/service/live_summary.h"
#include "tests/support/database.h"

#include <QTest>

namespace ledgerdesk {
namespace {

TEST(LiveSummaries, CountBothOfTwoRepairsThatComeTogether)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.run("INSERT INTO ledger (idempotency_key, status, created_at) WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT "
           "i + 1 FROM n WHERE i < 60000) SELECT 'k' || i, 'failed', {ago:3h} FROM n");
    Scheduler scheduler(db.open()->ledger());
    scheduler.setSlowdown(0);
    LiveSummary live(scheduler, {}, 1h);
    ASSERT_TRUE(QTest::qWaitFor([&] { return live.summary().isComplete() && !live.counting(); }, 60'000));
    ASSERT_GT(live.summary().slices.size(), 1);

    db.run("DELETE FROM ledger WHERE id IN (1, 60000)");
    bool counted = false;
    QObject::connect(&live, &LiveSummary::changed, [&] { counted = true; });
    live.noteChanged({1});
    live.noteChanged({60'000});
    ASSERT_TRUE(QTest::qWaitFor([&] { return counted; }, 60'000));
    EXPECT_EQ(figuresOf(live.summary(), {}, {}).total.runs, 59'998);
}

} // namespace
} // namespace ledgerdesk
