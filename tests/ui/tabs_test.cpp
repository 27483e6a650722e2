#include "tests/driver/window_driver.h"
#include "tests/support/database.h"
#include "tests/support/program.h"
#include "ui/kit/theme.h"
#include "ui/runs/run_model.h"

#include <QApplication>
#include <QClipboard>
#include <QCoreApplication>
#include <QDBusConnection>
#include <QDBusConnectionInterface>
#include <QDBusMessage>
#include <QDBusVariant>
#include <QDBusVirtualObject>
#include <QMenu>
#include <QMimeData>
#include <QMutex>
#include <QTest>

namespace ledgerdesk {

namespace {

using testing::ElementsAre;

class Tabs : public testing::Test, public WindowDriver {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.add({{"old", "done", 100h, "mail", 9},
                {"a", "failed", 2h},
                {"b", "failed", 3h},
                {"c", "failed", 4h, "mail"},
                {"=stuck", "pending", 5h},
                {"live", "pending", 1min}});
        db.run("UPDATE ledger SET error = CASE WHEN idempotency_key = 'c' THEN 'No such <b>mailbox</b>' ELSE 'Timeout' "
               "END WHERE status = 'failed'");
        window.open(db.definition());
        settle();
    }

    QStringList keysAfterClicking(const QString& list, int row)
    {
        showTab("tabs", "Overview");
        clickRow(list, row);
        find("runs");
        settle();
        const QStringList keys = cells("runs", RunModel::KeySection);
        click("clearFilters");
        return keys;
    }

    Database db{Engine::Postgres};
};

TEST_F(Tabs, EachListOfTheOverviewFiltersTheRuns)
{
    EXPECT_THAT(keysAfterClicking("states", 1), ElementsAre("a", "b", "c"));
    EXPECT_THAT(keysAfterClicking("workflows", 1), ElementsAre("c", "old"));
    EXPECT_THAT(keysAfterClicking("ages", 1), ElementsAre("=stuck"));
    EXPECT_THAT(keysAfterClicking("duplicatedKeys", 0), ElementsAre("old"));
    EXPECT_THAT(keysAfterClicking("errors", 1), ElementsAre("c"));

    showTab("tabs", "Overview");
    until([&] { return cells("workflows", 0).size() == 2; }, "the workflows");
    find<ListView>("workflows")->sortByColumn(3, Qt::DescendingOrder);
    EXPECT_THAT(cells("workflows", 0), ElementsAre("mail", "orders"));
    pick("range", "Last 24 hours");
    until(
        [&] {
            return cells("workflows", 1) == QStringList{"4", "1"} || cells("workflows", 1) == QStringList{"1", "4"};
        },
        "the range's figures");
    until([&] { return find<ListView>("duplicatedKeys")->emptyText().startsWith("No key"); }, "the range's keys");
}

TEST_F(Tabs, ChartsAndRowsCopyAndAReportIsSaved)
{
    click("chartMenu");
    find("runsChart")->findChild<QMenu*>()->actions().first()->trigger();
    find("runsChart")->findChild<QMenu*>()->close();
    EXPECT_GT(QApplication::clipboard()->image().width(), 1000);

    clickRow("runs", 4);
    QTest::keyClick(find("runs"), Qt::Key_C, Qt::ControlModifier);
    EXPECT_THAT(QApplication::clipboard()->text(),
                testing::AllOf(Mentions("State\tKey\t"), Mentions("\nStuck\t'=stuck\torders\t")));
    clickRow("runs", 3);
    QTest::keyClick(find("runs"), Qt::Key_C, Qt::ControlModifier);
    EXPECT_THAT(QApplication::clipboard()->mimeData()->html(), Mentions("<td>No such &lt;b&gt;mailbox"));

    showTab("tabs", "Overview");
    click("report");
    pick("format", "Web page");
    EXPECT_TRUE(text("path").endsWith(".html"));
    type("path", scratchPath("from the window"));
    untilText("message", "Wrote the report");
    EXPECT_THAT(readFile(scratchPath("from the window.html")), Mentions("=stuck"));
}

TEST_F(Tabs, HealthLeadsToTheRunsAndClearsOnceTheyAreRepaired)
{
    showTab("tabs", "Health");
    untilText("verdict", "1 finding needs attention");
    click("showRuns");
    find("runs");
    settle();
    EXPECT_THAT(cells("runs", RunModel::KeySection), ElementsAre("=stuck"));
    db.run("UPDATE ledger SET status = 'done' WHERE idempotency_key = '=stuck'");
    untilText("stuckTile", "0");
    showTab("tabs", "Health");
    click("check");
    untilText("verdict", "Nothing needs attention");
    EXPECT_FALSE(look("stuck-claims"));
    click("check");
    click("check");
    EXPECT_EQ(text("verdict"), "Not fully checked");
}

/// Stands where the desktop's own service would, on a real bus.
class Desktop : public QDBusVirtualObject {
public:
    QString introspect(const QString& /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage& message, const QDBusConnection& /*connection*/) override
    {
        const QMutexLocker lock(&m_mutex);
        m_shown << message.signature() + ' ' + message.arguments().value(3).toString() + ": " +
                       message.arguments().value(4).toString();
        return true;
    }

    QStringList shown()
    {
        const QMutexLocker lock(&m_mutex);
        return m_shown;
    }

private:
    QMutex m_mutex;
    QStringList m_shown;
};

/// Runs the current test again on a session bus of its own, unless this is that run.
bool ranOnItsOwnBus()
{
    if (qEnvironmentVariableIsSet("LEDGERDESK_TEST_BUS"))
        return false;
    EXPECT_THAT(
        outputOf("dbus-run-session",
                 {"--", "sh", "-c", R"(LEDGERDESK_TEST_BUS=$DBUS_SESSION_BUS_ADDRESS "$0" --gtest_filter="*.$1")",
                  QCoreApplication::applicationFilePath(),
                  testing::UnitTest::GetInstance()->current_test_info()->name()}),
        Mentions("1 passed, 0 failed"));
    return true;
}

class DarkPortal : public QDBusVirtualObject {
public:
    QString introspect(const QString& /*path*/) const override { return {}; }

    bool handleMessage(const QDBusMessage& message, const QDBusConnection& connection) override
    {
        return connection.send(
            message.createReply(QVariant::fromValue(QDBusVariant(QVariant::fromValue(QDBusVariant(1U))))));
    }
};

TEST(Colours, FollowTheDesktopAsItChanges)
{
    if (ranOnItsOwnBus())
        return;
    DarkPortal portal;
    const QString path = "/org/freedesktop/portal/desktop";
    QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
    ASSERT_TRUE(bus.registerVirtualObject(path, &portal) && bus.registerService("org.freedesktop.portal.Desktop"));
    const WindowDriver driver;
    WindowDriver::until([] { return theme().window.lightness() < 128; }, "dark colours");
    QDBusMessage change = QDBusMessage::createSignal(path, "org.freedesktop.portal.Settings", "SettingChanged");
    bus.send(change << "org.freedesktop.appearance" << "color-scheme" << QVariant::fromValue(QDBusVariant(2U)));
    WindowDriver::until([] { return theme().window.lightness() > 128; }, "light colours");
    bus.unregisterObject(path);
}

TEST(Notifications, ComeOnceForABurstOfNewlyStuckClaims)
{
    if (ranOnItsOwnBus())
        return;
    Desktop desktop;
    QDBusConnection bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
    ASSERT_TRUE(bus.registerVirtualObject("/org/freedesktop/Notifications", &desktop) &&
                bus.registerService("org.freedesktop.Notifications"));
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.add({{"stuck before"}});
    WindowDriver driver;
    Definition definition = db.definition();
    definition.name = "<orders>";
    driver.window.open(definition);
    driver.settle();
    db.addStuck(3);
    WindowDriver::until([&] { return !desktop.shown().isEmpty(); }, "the notification");
    db.add({{"one more"}});
    driver.untilText("stuckTile", "5");
    bus.interface()->isServiceRegistered("org.freedesktop.Notifications"); // Once round the bus.
    EXPECT_THAT(desktop.shown(),
                ElementsAre("susssasa{sv}i 3 claims have become stuck: &lt;orders&gt; now has 4 stuck."));
    bus.unregisterObject("/org/freedesktop/Notifications");
}

} // namespace

} // namespace ledgerdesk
