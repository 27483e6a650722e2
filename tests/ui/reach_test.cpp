#include "core/base/text.h"
#include "core/service/saved_ledgers.h"
#include "core/service/session.h"
#include "tests/driver/window_driver.h"
#include "tests/support/bastion.h"
#include "tests/support/database.h"
#include "ui/kit/theme.h"

#include <QTest>

namespace ledgerdesk {
namespace {

class Reach : public testing::Test, public WindowDriver {
protected:
    static Definition save(const QString& name, const Database& db, int stuck)
    {
        db.createLedger();
        db.addStuck(stuck);
        db.add({{"fine", "done"}});
        db.run("UPDATE ledger SET result = '2.50'");
        Definition definition = db.definition();
        definition.name = name;
        definition.integrations.amount = AmountSource{"result", "EUR"};
        return must(saveLedger(definition));
    }
};

TEST_F(Reach, SshsQuestionsAreAskedInTheWindowAndTheTunnelIsSaved)
{
    const Bastion bastion({}, "open sesame");
    const Database db(Engine::Postgres);
    db.createLedger();
    db.addStuck(4);
    click("open");
    paste("url", db.address.text());
    paste("ssh", bastion.name());
    click("confirm");
    untilText("openingMessage", "SHA256:");
    EXPECT_EQ(bastion.knownHosts(), "");
    click("proceed");
    untilText("openingMessage", "passphrase");
    type("askedPassword", "open sesame");
    settle();
    EXPECT_EQ(session().view()->stuck, 4);
    EXPECT_EQ(text("link"), "Through " + bastion.name());
    EXPECT_EQ(must(savedLedgers().first().definition).address.ssh, bastion.name());
}

TEST_F(Reach, ASheetOpensReadOnlyOnceItsDatesAreUnderstood)
{
    drop(&window, writeScratchFile(
                      "log.csv", "Order Key,Status,Started At\na,done,03/04/2020 10:00\nb,pending,03/05/2020 10:00\n"));
    untilText("openingMessage", "Does the day come first");
    pick("dateOrder", "The day: 03/04 is 3 April");
    click("proceed");
    settle();
    EXPECT_EQ(session().view()->stuck, 1);
    EXPECT_EQ(text("link"), "CSV export");
    EXPECT_FALSE(find("lock")->isEnabled());
    EXPECT_EQ(must(savedLedgers().first().definition).address.dateOrder, DateOrder::DayFirst);
}

TEST_F(Reach, WithSeveralLedgersSavedItStartsOnAllOfThemWorstFirst)
{
    const Database calm(Engine::Sqlite);
    const Database some(Engine::Postgres);
    const Database many(Engine::Sqlite);
    const Database owing(Engine::Sqlite);
    save("calm", calm, 0);
    save("some", some, 2);
    save("many", many, 40);
    repairNow(*storeFor(save("owing", owing, 3)), Action::Release, {.stuck = true});
    must(saveLedger({.name = "gone", .address = {.database = scratchPath("gone.sqlite")}}));

    window.start();
    until(
        [&] {
            return cells("allLedgers", 0) == QStringList{"many", "some", "gone", "owing", "calm"} &&
                   !text("verdict").contains("being read");
        },
        "all of them");
    EXPECT_THAT(cells("allLedgers", 1), testing::ElementsAre("40", "2", "", "0", "0"));
    EXPECT_THAT(cells("allLedgers", 2).first(), Mentions("3 h"));
    EXPECT_THAT(cells("allLedgers", 3).first(), Mentions("100"));
    EXPECT_THAT(cells("allLedgers", 4), testing::ElementsAre("", "", "", "1", ""));
    EXPECT_THAT(cells("allLedgers", 5)[2], Mentions("There is no file"));

    clickRow("allLedgers", 1);
    settle();
    EXPECT_EQ(text("ledgerTitle"), "some");
    some.run("UPDATE ledger SET status = 'done'");
    clickRow("ledgers", 0);
    until(
        [&] {
            return cells("allLedgers", 1).mid(0, 2) == QStringList{"40", ""} && !text("verdict").contains("being read");
        },
        "a fresh count");
}

TEST_F(Reach, LedgersThatAreNotOpenRaiseTheAlarmToo)
{
    const Database db(Engine::Sqlite);
    save("closed", db, 1);
    LedgerMonitor monitor;
    QStringList alarms;
    QObject::connect(&monitor, &LedgerMonitor::newlyStuck, [&](const QString& name, qint64 claims, qint64 inAll) {
        alarms << QString("%1 %2 %3").arg(name).arg(claims).arg(inAll);
    });
    QObject::connect(&monitor, &LedgerMonitor::lost,
                     [&](const QString& name, const QString&) { alarms << "lost " + name; });
    const auto readAgain = [&] {
        const Instant before = monitor.entries().first().readAt;
        until([&] { return (monitor.refresh(), monitor.entries().first().readAt > before); }, "a reading");
        QTest::qWait(20);
    };
    monitor.watch(savedLedgers(), {});
    readAgain();
    db.add({{"a"}, {"b"}});
    until([&] { return (readAgain(), !alarms.isEmpty()); }, "the alarm");
    db.run("DROP TABLE ledger");
    for (int round = 0; round < 3; ++round)
        readAgain();
    EXPECT_THAT(alarms, testing::ElementsAre("closed 2 3", "lost closed"));
}

TEST(Theme, GivesEveryColourThatTheStyleSheetNames)
{
    EXPECT_THAT(styleSheetOf(":/style.qss", theme()).section("*/", 1),
                testing::AllOf(Mentions("QLabel"), testing::Not(Mentions("@"))));
}

TEST_F(Reach, TheOverviewShowsRunTimesBesideTheThreshold)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.add({{"a", "done"}, {"b", "done"}, {"c", "done"}});
    db.run("UPDATE ledger SET updated_at = strftime('%Y-%m-%dT%H:%M:%fZ', created_at, (id * 1.5) || ' seconds')");
    window.open(db.definition());
    settle();
    showTab("tabs", "Overview");
    until([&] { return cells("workflows", 7) == QStringList("3 s"); }, "the median");
    EXPECT_EQ(cells("workflows", 6) + cells("workflows", 9), (QStringList{"15 min", "4.5 s"}));
}

} // namespace
} // namespace ledgerdesk
