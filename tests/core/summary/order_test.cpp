#include "core/backends/sql/postgres/postgres.h"
#include "core/base/text.h"
#include "core/summary/run_order.h"
#include "core/summary/summary_counter.h"
#include "tests/support/database.h"
#include "tests/support/program.h"
#include "tests/support/property.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QJsonValue>

namespace ledgerdesk {

namespace {

using testing::ElementsAre;
using By = RunOrder::By;

class Orders : public OnEachEngine {};

TEST_P(Orders, SortEveryMatchingRunAndNotOnlyAPage)
{
    db.createLedger();
    db.add({{"b", "failed", 900h, "mail", 10}, {"A", "failed", 800h, "", 9}, {"c", "done", 700h, "Zoo", 100}});
    db.addStuck(21'000);
    db.run("UPDATE ledger SET result = CASE idempotency_key WHEN 'b' THEN '10' WHEN 'A' THEN '9.5' WHEN 'c' THEN "
           "'text' END");
    const auto store = db.open();
    const auto first = [&](const RunOrder& order, const Filter& filter = {}) {
        return keysOf(must(readSorted(*store, {}, {.filter = filter, .limit = 3, .alsoColumns = {"result"}}, order)));
    };
    EXPECT_THAT(first({By::FirstSeen, false}), ElementsAre("b", "A", "c"));
    EXPECT_THAT(first({By::Duplicates, true}), ElementsAre("c", "b", "A"));
    EXPECT_THAT(first({By::Key, false}), ElementsAre("A", "b", "c"));
    EXPECT_THAT(first({By::Column, false, "result"}), ElementsAre("A", "b", "c"));
    for (const bool descending : {false, true})
        EXPECT_THAT(first({By::Workflow, descending}, {.states = {State::Failed}}), ElementsAre("b", "A"));
}

TEST_P(Orders, AreTheSameWhenTheSummarysRangesAreRead)
{
    db.createLedger();
    db.addStuck(6000);
    db.run("UPDATE ledger SET id = id * 100 + 100000;\n"
           "UPDATE ledger SET status = 'failed', duplicate_count = id % 7 WHERE id % 900 = 0");
    const auto store = db.open();
    SummaryCounter counter({}, 1h, {.sliceRows = 500, .tailRows = 100});
    must(counter.countAll(*store));
    ASSERT_GT(counter.summary().slices.size(), 4);
    db.run("INSERT INTO ledger (id, idempotency_key, status, duplicate_count) VALUES (900000, 'late', 'failed', 9)");
    const PageQuery query{.filter = {.states = {State::Failed}}, .limit = 300};
    const QStringList sorted = keysOf(must(readSorted(*store, counter.summary(), query, {By::Duplicates, true})));
    EXPECT_EQ(sorted.first(), "late");
    Summary begun = counter.summary();
    begun.slices.resize(1);
    EXPECT_EQ(must(readSorted(*store, begun, {.filter = {.search = "k12"}, .limit = 300}, {By::Key})).size(), 111);
    EXPECT_EQ(sorted, textsOf(db.rows("SELECT idempotency_key FROM ledger WHERE status = 'failed' "
                                      "ORDER BY duplicate_count DESC, created_at DESC, id DESC LIMIT 300"),
                              [](const Row& row) { return row.first().text; }));
}

INSTANTIATE_ON_EACH_ENGINE(Orders);

TEST(Lookups, OfRowsWithNoIdYetAskThatOnlyOnce)
{
    EXPECT_EQ(postgresDialect().isAmong({{"id", ColumnType::Integer}}, QList<Row>(1000, Row{Cell()})).count("IS NULL"),
              1);
}

} // namespace

} // namespace ledgerdesk
