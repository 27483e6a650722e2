#include "core/service/counting.h"
#include "core/service/opening.h"
#include "core/summary/pager.h"
#include "core/summary/summary_counter.h"
#include "tests/support/database.h"

namespace ledgerdesk {
namespace {

/// With no integer id, PostgreSQL reads a page from where the count found its rows.
class Places : public testing::Test {
protected:
    void SetUp() override
    {
        db.run("CREATE TABLE ledger (idempotency_key text PRIMARY KEY, status text, note text, created_at timestamptz) "
               "WITH (autovacuum_enabled = false);\n"
               "INSERT INTO ledger SELECT 'k' || n, CASE WHEN n % 50 = 0 THEN 'pending' WHEN n % 7 = 0 THEN 'failed' "
               "ELSE 'done' END, '', now() - (3000 - n) * interval '4 min' FROM generate_series(1, 3000) n;\n"
               "ANALYZE ledger");
        store = db.open();
        must(counter.countAll(*store));
    }

    QStringList allPages(const Filter& filter) const
    {
        QStringList keys;
        for (PageQuery query{.filter = filter, .limit = 70, .mayLag = true};;) {
            const Runs page = must(readPage(*store, counter.summary(), query));
            keys << keysOf(page);
            if (page.size() < query.limit)
                return keys;
            query.after = page.last().position;
        }
    }

    QStringList byScan(const Filter& filter) const
    {
        return keysOf(must(store->page({.filter = filter, .limit = 5000})));
    }

    Database db{Engine::Postgres};
    std::unique_ptr<Store> store;
    SummaryCounter counter{{}, 1h};
    Filter failed{.states = {State::Failed}};
};

TEST_F(Places, HoldEveryRunThatWasCounted)
{
    EXPECT_EQ(counter.summary().rows({.states = {State::Pending}}), 60);
    const Filter day = counter.summary().widened({.since = localNow() - 72h, .until = localNow() - 48h});
    for (const Filter& filter : {Filter(), failed, day})
        EXPECT_EQ(allPages(filter), byScan(filter));

    Whereabouts counted{day, *counter.summary().placesHolding(day), counter.summary().rows(day)};
    EXPECT_EQ(keysOf(must(store->page({.filter = day, .limit = 5000, .whereabouts = counted}))), byScan(day));
    EXPECT_LT(counted.places.high - counted.places.low, counter.summary().placesHolding({})->high / 4);
    ++counted.rows;
    EXPECT_THAT(must(store->page({.filter = day, .whereabouts = counted})), testing::IsEmpty());
}

TEST_F(Places, LoseNoRunThatHasMovedSince)
{
    db.run("UPDATE ledger SET note = repeat('x', 500) WHERE idempotency_key LIKE '%77'");
    for (const Filter& filter : {Filter(), failed})
        EXPECT_EQ(allPages(filter), byScan(filter));
    db.run("CLUSTER ledger USING ledger_pkey");
    EXPECT_EQ(allPages(failed), byScan(failed));
}

TEST_F(Places, AreNotAskedOfAViewOrOfARoleThatSeesOnlySomeColumns)
{
    EXPECT_TRUE(store->ledger().table.hasPlaces);
    db.run("CREATE VIEW runs AS SELECT * FROM ledger");
    Definition limited = db.definition();
    limited.address = db.addRole("SELECT (idempotency_key, status, note, created_at)");
    for (const Definition& definition : {db.definition({}, "runs"), limited})
        EXPECT_EQ(must(countLedger(must(openLedger(definition)), {}, {})).summary.rows({}), 3000);
}

TEST_F(Places, TheFirstPageIsWhatOpeningFoundUnlessSomeOfThatHasGone)
{
    const auto first = [&] { return keysOf(must(readPage(*store, {}, {.limit = 70, .mayLag = true}))); };
    EXPECT_EQ(first(), byScan({}).first(70));
    db.run("DELETE FROM ledger WHERE idempotency_key = 'k2999'");
    EXPECT_EQ(first(), byScan({}).first(70));
}

} // namespace
} // namespace ledgerdesk
