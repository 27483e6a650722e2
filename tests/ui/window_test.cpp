#include "core/service/run_list.h"
#include "tests/driver/window_driver.h"
#include "tests/support/database.h"
#include "tests/support/program.h"
#include "ui/charts/time_chart.h"
#include "ui/runs/run_model.h"

#include <QAbstractItemModelTester>
#include <QAction>
#include <QCoreApplication>
#include <QMouseEvent>
#include <QScrollBar>
#include <QTest>
#include <QToolTip>

namespace ledgerdesk {
namespace {

using testing::ElementsAre;

class Window : public testing::Test, public WindowDriver {
protected:
    void open(const Database& db, std::optional<ReleaseBy> releaseBy = ReleaseBy::Delete)
    {
        window.open(db.definition(releaseBy));
        settle();
    }

    QStringList keys() { return cells("runs", RunModel::KeySection); }

    void confirmRepair(const QString& outcome)
    {
        type("reason", "the worker died");
        if (look("locked"))
            click("action");
        click("confirm");
        untilText("title", outcome);
        click("close");
    }
};

TEST_F(Window, FromOpeningTheDemoToAReleasedClaimAndItsAuditRow)
{
    window.start();
    settle();
    const QAbstractItemModelTester tester(find<ListView>("runs")->model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    EXPECT_EQ(text("stuckTile"), "12");
    click("stuckTile");
    settle();
    EXPECT_EQ(cells("runs", RunModel::StateSection), QStringList(12, "Stuck"));
    const QString key = keys().first();
    clickRow("runs", 0);
    showTab("details", "Columns");
    until([&] { return cells("columns", 1).contains(key); }, "the run's columns");

    click("release");
    untilText("sql", "DELETE FROM");
    type("reason", "the worker died"); // Return must not confirm.
    EXPECT_FALSE(find("confirm")->isEnabled());
    click("action");
    type("reason", " ");
    EXPECT_FALSE(find("confirm")->isEnabled());
    confirmRepair("Changed 1 run");
    untilText("stuckTile", "11");
    until([&] { return !keys().contains(key); }, "the row to go");

    type("search", key);
    untilText("runsNotice", "deleted its row");
    click("action");
    until([&] { return cells("audit", 2) == QStringList(key); }, "the audit row");
    EXPECT_THAT(cells("audit", 3) + cells("audit", 5), ElementsAre("Still free", "the worker died"));
    until([&] { return cells("snapshots", 1).contains("pending"); }, "the row as it was");
    click("undoAll");
    confirmRepair("Changed 1 run");
    showTab("tabs", "Runs");
    untilText("stuckTile", "12");
}

TEST_F(Window, DraggingOnAChartFiltersButNeverHidesTheIncident)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.add({{"old and stuck", "pending", 30 * 24h}, {"middle", "done", 15 * 24h}, {"new", "done", 1h}});
    open(db);
    auto* chart = find<TimeChart>("runsChart");
    until([&] { return chart->plotArea().width() > 200; }, "the plot");
    QWidget* plot = chart->childAt(chart->plotArea().center());
    const auto at = [&](double share) {
        return plot->mapFrom(chart, chart->plotArea().topLeft() +
                                        QPoint(static_cast<int>(chart->plotArea().width() * share), 20));
    };
    QMouseEvent hover(QEvent::MouseMove, at(0.5), plot->mapToGlobal(at(0.5)), Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(plot, &hover);
    EXPECT_THAT(QToolTip::text(), Mentions("Done"));
    QTest::mousePress(plot, Qt::LeftButton, {}, at(0.35));
    QTest::mouseRelease(plot, Qt::LeftButton, {}, at(0.65));
    settle();
    EXPECT_THAT(keys(), ElementsAre("middle"));
    EXPECT_EQ(text("doneTile") + text("stuckTile"), "11");
    type("search", "NEW");
    settle();
    EXPECT_THAT(keys(), ElementsAre("new"));
    click("clearFilters");
    pick("range", "Last 24 hours");
    click("stuckTile");
    settle();
    EXPECT_THAT(keys(), ElementsAre("old and stuck"));
}

TEST_F(Window, ScrollsThroughEverythingInBoundedMemoryAndBack)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.addStuck(3100);
    open(db);
    auto* table = find<ListView>("runs");
    QSet<QString> seen;
    until(
        [&] {
            for (const QString& key : keysOf(runs().runs()))
                seen << key;
            EXPECT_LE(table->model()->rowCount(), RunList::capacity);
            table->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
            return !runs().hasMore();
        },
        "the last page");
    EXPECT_EQ(seen.size(), 3100);
    until(
        [&] {
            table->verticalScrollBar()->triggerAction(QScrollBar::SliderToMinimum);
            return !runs().hasEarlier();
        },
        "the first page");
    EXPECT_EQ(keys().first(), "k3099");

    QTest::keyClick(table, Qt::Key_A, Qt::ControlModifier);
    click("mark-done");
    confirmRepair("Changed 3,100 runs");
    EXPECT_EQ(db.count("ledger WHERE status = 'done'"), 3100);
}

TEST_F(Window, RefreshesByItselfAndKeepsTheSelectionAndThePlace)
{
    const Database db(Engine::Postgres);
    db.createLedger();
    db.addStuck(300);
    open(db);
    auto* table = find<ListView>("runs");
    clickRow("runs", 90);
    const auto topKey = [&] { return keys().at(table->rowAt(0)); };
    const QString top = topKey();
    db.add({{"new 1", "done", 1s}, {"new 2", "done", 1s}});
    db.run("UPDATE ledger SET status = 'done' WHERE idempotency_key = 'k209'");
    untilText("doneTile", "3");
    untilText("detailStatus", "Done");
    EXPECT_EQ(keys().first(), "new 2");
    EXPECT_EQ(text("detailTitle"), "k209");
    EXPECT_EQ(topKey(), top);
}

TEST_F(Window, RepairsAPastedListAndForcesOneRun)
{
    const Database db(Engine::Mysql);
    db.createLedger();
    db.add({{"a"}, {"b"}, {"c"}, {"live", "pending", 1min}});
    open(db);
    paste("search", "a\r\nb\r\nlive\r\ntypo\r\n");
    settle();
    find("repairAll")->findChildren<QAction*>().at(1)->trigger();
    until([&] { return cells("steps", 0).size() == 3; }, "the preview");
    EXPECT_THAT(cells("steps", 0), ElementsAre("Will change: 2 runs (2 pending)", Mentions("Not stuck"),
                                               Mentions("No matching run has this key")));
    confirmRepair("Changed 2 of 4 runs");
    until([&] { return keys().size() == 1; }, "the rows to go");

    clickRow("runs", 0);
    click("release");
    type("reason", "it is dead");
    type("forceKey", "liv");
    EXPECT_FALSE(find("confirm")->isEnabled());
    type("forceKey", "live");
    confirmRepair("Changed 1 run");
    EXPECT_EQ(db.count("ledgerdesk_audit_ledger WHERE forced = 1"), 1);

    click("clearFilters");
    click("export");
    type("path", scratchPath("left.csv"));
    untilText("message", "Wrote 1 run");
    EXPECT_THAT(readFile(scratchPath("left.csv")), Mentions("\r\nc,pending,true,"));
}

TEST_F(Window, TheMappingsPreviewJudgesAClaimByItsOwnWorkflow)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.addStuck(1200);
    db.run("UPDATE ledger SET status = 'done', updated_at = created_at;\n"
           "UPDATE ledger SET workflow_name = 'slow', created_at = {ago:4h} WHERE id <= 50");
    db.add({{"live", "pending", 30min, "slow"}});
    open(db);
    click("howRead");
    click("correct");
    untilText("counts", "Stuck 0");
    EXPECT_EQ(cells("preview", RunModel::StateSection).first(), "Pending");
}

TEST_F(Window, UnlockingIsPerLedgerAndLapses)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    open(db);
    click("lock");
    EXPECT_EQ(text("lock"), "Unlocked · 15 min");
    open(db);
    EXPECT_EQ(text("lock"), "Read-only");
    JobQueue jobs(session().scheduler());
    QString refusal;
    session().apply(jobs, {}, {}, "why", &window, {},
                    [&](const Result<RepairResult>& report) { refusal = errorOf(report); });
    EXPECT_THAT(refusal, Mentions("read-only"));

    RepairLock brief(50ms);
    brief.unlock();
    until([&] { return !brief.isUnlocked(); }, "the lock to lapse");
    EXPECT_FALSE(brief.use());
}

} // namespace
} // namespace ledgerdesk
