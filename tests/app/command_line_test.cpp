#include "core/service/demo.h"
#include "tests/support/database.h"
#include "tests/support/program.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ledgerdesk {
namespace {

class Commands : public OnEachEngine {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.add({{"stuck", "pending", 3h, "orders", 2},
                {"live\x1b[2J", "pending", 1min},
                {"done", "done", 50h, "mail"},
                {"failed", "failed", 5h}});
    }

    Ran run(const QString& command, const QStringList& arguments = {}) const
    {
        return runProgram(QStringList{command, db.address.text()} + arguments);
    }
    Ran repair(const QString& command, const QStringList& arguments) const
    {
        return run(command, arguments + QStringList{"--reason", "why", "--release-by", "delete", "--json"});
    }
};
INSTANTIATE_ON_EACH_ENGINE(Commands);

TEST_P(Commands, SummariseListAndExport)
{
    const QJsonObject summary =
        run("summary", {"--json", "--bucket", "hour", "--zone", "Asia/Kathmandu"}).json().object();
    EXPECT_THAT((std::array{summary["runs"].toInt(), summary["pending"].toInt(), summary["stuck"].toInt(),
                            summary["done"].toInt(), summary["failed"].toInt()}),
                testing::ElementsAre(4, 2, 1, 1, 1));
    EXPECT_EQ(summary["duplicates"]["source"].toString(), "counter");
    EXPECT_DOUBLE_EQ(summary["duplicates"]["rate"].toDouble(), 2.0 / 6);
    EXPECT_THAT(summary["buckets"][0]["start"].toString(), Mentions(":00:00+05:45"));
    EXPECT_EQ(summary["workflows"][1]["name"].toString(), "mail");
    EXPECT_EQ(run("summary", {"--json", "--since", "4h"}).json()["runs"].toInt(), 2);

    db.run(R"(UPDATE ledger SET result = '{"n":9007199254740993,"secret":"hunter2"}')");
    const Ran listed = run("list", {"--json", "--state", "pending", "--state", "FAILED", "--limit", "2"});
    EXPECT_EQ(listed.json().array().size(), 2) << qPrintable(listed.err);
    EXPECT_TRUE(listed.json()[1]["stuck"].toBool());
    EXPECT_THAT(listed.out, testing::AllOf(Mentions("9007199254740993"), testing::Not(Mentions("hunter2"))));
    EXPECT_THAT(run("list", {"--json", "--reveal"}).out, Mentions("hunter2"));
    EXPECT_THAT(run("list").out, Mentions("live\\u001b[2J"));

    const QString path = scratchPath("stuck.csv");
    EXPECT_EQ(run("export", {"--stuck", "--output", path}).status, 0);
    EXPECT_EQ(readFile(path).count('\n'), 2);
}

TEST_P(Commands, RepairAuditAndUndo)
{
    const Ran unanswered = run("release", {"--stuck", "--reason", "why", "--yes"});
    EXPECT_EQ(unanswered.status, 3);
    EXPECT_THAT(unanswered.err, Mentions("--release-by delete"));
    EXPECT_EQ(repair("release", {"--stuck"}).status, 0);
    EXPECT_EQ(db.count("ledger"), 4);

    const Ran partly =
        repair("release", {"--keys-from", writeScratchFile("list.txt", "stuck\r\ndone\r\ntypo\r\n"), "--yes"});
    EXPECT_EQ(partly.status, 3);
    EXPECT_EQ(partly.json()["changed"].toInt(), 1);
    EXPECT_EQ(partly.json()["refused"][1]["key"].toString(), "typo");
    const QJsonValue entry = run("audit", {"--json"}).json()[0];
    EXPECT_THAT((std::array{entry["repair"].toString(), entry["action"].toString(), entry["key"].toString(),
                            entry["reason"].toString(), entry["since"].toString()}),
                testing::ElementsAre(partly.json()["repair"].toString(), "release", "stuck", "why", "still-free"));
    EXPECT_EQ(run("undo", {entry["repair"].toString(), "--reason", "oops", "--yes"}).status, 0);

    EXPECT_EQ(repair("mark-done", {"--key", "stuck", "--key", "failed", "--yes"}).status, 0);
    EXPECT_EQ(repair("mark-failed", {"--key", "live\x1b[2J", "--yes"}).status, 3);
    EXPECT_EQ(repair("mark-failed", {"--key", "live\x1b[2J", "--yes", "--force"}).status, 0);
    EXPECT_EQ(db.count("ledger WHERE status = 'done'"), 3);
    EXPECT_EQ(db.count("ledger WHERE status = 'failed'"), 1);
}

TEST_P(Commands, AnUndoShowsItsOwnSqlWithSecretsMasked)
{
    db.run(R"(UPDATE ledger SET result = '{"password": "hunter2", "total": 4711}')");
    const QString id = repair("release", {"--key", "stuck", "--yes"}).json()["repair"].toString();
    EXPECT_THAT(
        run("undo", {id, "--reason", "oops", "--json"}).json()["sql"].toString(),
        testing::AllOf(Mentions("INSERT"), Mentions("'stuck'"), Mentions("4711"), testing::Not(Mentions("hunter2"))));
    EXPECT_EQ(db.count("ledger"), 3);
}

TEST_P(Commands, NoSlipOfAScriptMeansEveryRun)
{
    for (const QStringList& selection : QList<QStringList>{{},
                                                           {"--search", ""},
                                                           {"--workflow", ""},
                                                           {"--since", ""},
                                                           {"--keys-from", writeScratchFile("none.txt", "\n")},
                                                           {"--stuck", "--force"},
                                                           {"--key", "stuck", "--key", "failed", "--force"},
                                                           {"--state", "stcuk"}})
        EXPECT_EQ(repair("release", selection + QStringList("--yes")).status, 2) << qPrintable(selection.join(' '));
    EXPECT_EQ(repair("release", {"--key", "", "--yes"}).status, 3);
    EXPECT_EQ(db.count("ledger"), 4);
}

TEST(CommandLine, BadFilesAreNamedAndNoneIsCreated)
{
    const QString missing = scratchPath("missing.db");
    const Ran ran = runProgram({"summary", missing});
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err, Mentions("There is no file at"));
    EXPECT_FALSE(QFile::exists(missing));
    EXPECT_THAT(
        runProgram({"list", writeScratchFile("notes.db", "These are notes, and long enough to be read as a header.")})
            .err,
        Mentions("is not a SQLite database"));
    EXPECT_THAT(runProgram({"list", missing, "postgresql://u:hunter2@127.0.0.1/d"}).err,
                testing::Not(Mentions("hunter2")));
}

TEST(CommandLine, WithNoDisplayItPrintsTheDemosSummary)
{
    for (const QString display : {"", ":987"}) {
        const Ran ran = runProgram({}, {{"DISPLAY", display}});
        EXPECT_EQ(ran.status, 0);
        EXPECT_THAT(ran.out, Mentions("charge-order"));
        EXPECT_THAT(ran.err, Mentions("no display"));
    }
}

TEST(CommandLine, TheDemoIsReadyToRepairAndStillLiveAWeekLater)
{
    const QString path = scratchPath("demo #1?.db");
    ASSERT_EQ(runProgram({"demo", path}).status, 0);
    EXPECT_THAT(runProgram({"demo", path}).err, Mentions("never overwrites"));
    EXPECT_NEAR(runProgram({"summary", path, "--json"}).json()["runs"].toInt(), 50'000, 3000);
    EXPECT_EQ(runProgram({"release", path, "--stuck", "--reason", "demo", "--yes", "--json"}).json()["changed"].toInt(),
              12);

    must(writeDemo(scratchPath("old.db"), localNow() - 7 * 24h));
    const QJsonDocument later = runProgram({"summary", scratchPath("old.db"), "--json"}).json();
    EXPECT_EQ(later["pending"].toInt() - later["stuck"].toInt(), 3);
}

} // namespace
} // namespace ledgerdesk
