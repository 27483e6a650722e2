#include "tests/support/commands.h"
#include "tests/support/relay.h"

namespace ledgerdesk {
namespace {

/// What the program does when the link, the disk or its memory fails it.
class Trouble : public ThroughCommands {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.addStuck(300);
    }
};
INSTANTIATE_ON(Trouble, Engine::Sqlite);
class LinkTrouble : public Trouble {};
INSTANTIATE_ON(LinkTrouble, Engine::Postgres, Engine::Mysql);

TEST_P(LinkTrouble, OneThatGoesSilentIsGivenUpAtAnyPoint)
{
    Relay relay(db.address);
    // The first statement, the next, and the read of the runs.
    for (const QString& statement :
         {db.pick("", "pg_class", "utf8mb4"), db.pick("", "pg_trigger", "CONNECTION_ID"), QString("ld_first")}) {
        relay.cutAt({}, statement.toUtf8(), Relay::Cut::GoSilent);
        const Ran ran =
            runProgramIn(R"(timeout -s KILL 50 "$@"; exit)", {"list", relay.address().text() + "?connect_timeout=1"});
        EXPECT_EQ(ran.status, 1) << qPrintable(statement);
        EXPECT_THAT(ran.err, Mentions("went silent"));
    }
}

TEST_P(LinkTrouble, ALongQueryOnALiveServerIsWaitedFor)
{
    const auto pooler = GetParam() == Engine::Postgres ? startPgBouncer(db.address.database) : nullptr;
    Address address = pooler ? pooler->address() : db.address;
    address.options["connect_timeout"] = "1";
    Connection connection(address, Access::Read);
    EXPECT_EQ(must(connection.query(db.pick("", "SELECT pg_sleep(5)", "SELECT SLEEP(5)"))).size(), 1);
}

TEST_P(Trouble, AFullDiskIsNamed)
{
    EXPECT_THAT(runProgramIn(R"("$@" > /dev/full)", {"list", db.address.text()}).err, Mentions("No space left"));
    // A limit on the size of files fails a write part of the way, just as a full disk does.
    for (const QString name : {"full.csv", "full.jsonl", "full.html"}) {
        const Ran ran =
            runProgramIn(R"(trap '' XFSZ; ulimit -f 8; "$@")", {name.endsWith("html") ? "report" : "export",
                                                                db.address.text(), "--output", scratchPath(name)});
        EXPECT_THAT(ran.err, Mentions("File too large"));
        EXPECT_FALSE(QFile::exists(scratchPath(name)));
    }
}

TEST_P(Trouble, ASearchOfTheAuditThatFindsNothingSaysJustThat)
{
    release({"--key", "k0"});
    EXPECT_THAT(runProgram({"audit", db.address.text(), "--search", "zzz"}).err, Mentions("No repair matches"));
}

TEST_P(Trouble, APreviewOfNothingSaysSo)
{
    EXPECT_THAT(runProgram({"mark-done", db.address.text(), "--workflow", "typo", "--reason", "why"}).out,
                Mentions("Nothing matches"));
}

TEST_P(Trouble, AValueTooLongForSqliteToLoadIsNamed)
{
    outputOf("sqlite3",
             {db.address.database, "UPDATE ledger SET result = printf('%.*c', 260000000, 'x') WHERE id = 1"});
    EXPECT_THAT(run("list").err, Mentions("too long to load"));
}

} // namespace
} // namespace ledgerdesk
