#include "tests/driver/window_driver.h"
#include "tests/support/database.h"
#include "ui/runs/runs_page.h"

#include <QTest>

namespace ledgerdesk {

namespace {

using testing::AllOf;

/// The everyday jobs, at the points where a hurried reader could be misled.
class Jobs : public testing::Test, public WindowDriver {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.addStuck(300);
        db.add({{"m1", "pending", 3h, "mail"}, {"f1", "failed"}, {"d1", "done", 900h}});
        window.open(db.definition());
        settle();
        click("lock");
    }

    void runAgain(const QString& key) const
    {
        db.run("INSERT INTO ledger (idempotency_key, status, execution_id, created_at, updated_at) VALUES (" +
               db.text(key) + ", 'done', 'e2', {ago:-1s}, {ago:-1s})");
    }

    void previewAll(const Filter& filter)
    {
        emit window.findChild<RunsPage*>()->repairRequested({Action::Release, RepairMatching{Action::Release, filter}});
    }

    Database db{Engine::Sqlite};
};

TEST_F(Jobs, ABulkPreviewNamesItsFilterAndWhatItsRunsAre)
{
    previewAll({.workflow = "orders"});
    untilText("title", "Release 300 of 302 runs");
    EXPECT_THAT(text("headline"), Mentions("All time · workflow orders"));
    EXPECT_THAT(cells("steps", 0), testing::Contains(Mentions("not asked for")));
    QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape);
    previewAll({.states = {State::Pending, State::Failed}, .workflow = "orders"});
    untilText("title", "Release 301 runs");
    EXPECT_EQ(cells("steps", 0).first(), "Will change: 301 runs (300 pending, 1 failed)");
    EXPECT_THAT(text("notes"), Mentions("creates the audit table"));
    confirm("Changed 301 runs");
    previewAll({.workflow = "mail"});
    untilText("title", "Release 1 run");
    EXPECT_THAT(text("notes"), testing::Not(Mentions("audit table")));
}

TEST_F(Jobs, AReleasedKeyThatRanAgainSaysSoWhateverTheFilterHides)
{
    previewAll({.keys = {"m1"}});
    confirm("Changed 1 run");
    click("stuckTile");
    type("search", "m1");
    untilText("runsNotice", "Since then: still free");
    runAgain("m1");
    untilText("runsNotice", "Since then: done");
}

TEST_F(Jobs, AfterAnOutageAPastedListIsUndoneAndTheRestIsCounted)
{
    click("stuckTile");
    untilText("detailStatus", "300 in orders\n1 in mail");
    EXPECT_EQ(session().view()->matching.unit, BucketUnit::Hour);
    previewAll({.stuck = true, .workflow = "orders"});
    confirm("Changed 300 runs");
    runAgain("k7");

    showTab("tabs", "Repairs");
    EXPECT_FALSE(find("range")->isEnabled());
    untilText("sinceThenTotals", "300 runs  ·  Still free: 299  ·  Done: 1");
    paste("auditSearch", "k1\r\nk250\r\nk299\r\n");
    until([&] { return cells("audit", 0).size() == 3; }, "the listed keys");
    QTest::keyClick(find("audit"), Qt::Key_A, Qt::ControlModifier);
    untilText("undoSelected", "these 3 runs");
    click("undoSelected");
    confirm("Changed 3 runs");
    EXPECT_EQ(db.count("ledger WHERE idempotency_key IN ('k1', 'k250', 'k299')"), 3);
    EXPECT_EQ(db.count("ledger"), 7);

    paste("auditSearch", "k1\nk2");
    until([&] { return cells("audit", 0).size() == 3; }, "two releases and an undo");
    QTest::keyClick(find("audit"), Qt::Key_A, Qt::ControlModifier);
    untilText("undoSelected", "2 runs of this repair");
    click("undoSelected");
    confirm("Changed 1 of 2");
}

TEST_F(Jobs, LastFullWeekRunsFromMondayToMonday)
{
    session().setZone({});
    pick("range", "Last full week");
    const Filter filter = session().filter();
    ASSERT_TRUE(filter.since && filter.until);
    EXPECT_EQ(*filter.until - *filter.since, 7 * 24h);
    EXPECT_EQ(fieldsOf(Zone().toWall(*filter.since)).toString("ddd HH:mm"), "Mon 00:00");
    EXPECT_THAT(session().now() - *filter.until, AllOf(testing::Ge(0h), testing::Lt(7 * 24h)));
    EXPECT_EQ(text("range"), "Last full week");
}

TEST_F(Jobs, TheLastLedgerIsRememberedBeforeTheWindowCloses)
{
    Definition definition = db.definition();
    definition.file = scratchPath("remembered.toml");
    window.open(definition);
    until([&] { return Preferences::load().lastLedger == definition.file; }, "the preferences");
}

} // namespace

} // namespace ledgerdesk
