#include "tests/support/program.h"
#include "tests/support/state_fixture.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

class StateCommands : public testing::Test {
protected:
    void SetUp() override { addStateTables(db); }

    Ran run(const QString& command, const QStringList& more) const
    {
        return runProgram(QStringList{command, db.address.text()} + more);
    }

    Database db{Engine::Sqlite};
    const QStringList apply{"--reason", "why", "--yes", "--json"};
};

TEST_F(StateCommands, NeedNoLedgerAndShareTheAuditAndUndo)
{
    EXPECT_EQ(run("state", {"--json", "--workflow", "orders"}).json().array().size(), 3);
    const QStringList set{"set", "--key", "last_id", "--value", "5"};
    const QString version = run("state", {"show", "--key", "last_id", "--json"}).json()["version"].toString();
    EXPECT_THAT(run("state", set + QStringList{"--reason", "why"}).out, Mentions("done again"));
    EXPECT_EQ(run("state", set + apply).status, 2);
    EXPECT_EQ(run("state", set + apply + QStringList{"--expect", "4"}).status, 3);
    const Ran moved = run("state", set + apply + QStringList{"--expect", version});
    ASSERT_EQ(moved.status, 0) << moved.err.toStdString();
    EXPECT_THAT(stateValue(db, "last_id"), Mentions(": 5,"));

    EXPECT_EQ(run("audit", {"--json"}).json()[0]["table"].toString(), "workflow_state");
    EXPECT_EQ(run("undo", QStringList{moved.json()["repair"].toString()} + apply).status, 0);
    EXPECT_THAT(stateValue(db, "last_id"), Mentions("90071992547409931"));
    EXPECT_EQ(run("check", {}).status, 3);
}

TEST_F(StateCommands, ChangeOnlyWhatIsNamedAndAllowed)
{
    EXPECT_EQ(run("state", QStringList{"remove"} + apply).status, 2);
    EXPECT_EQ(run("state", QStringList{"purge", "--search", "rates"} + apply).status, 2);
    EXPECT_EQ(run("state", QStringList{"evict", "--key", "last_id"} + apply).status, 3);
    EXPECT_EQ(run("state", QStringList{"break", "--key", "held"} + apply).status, 3);
    EXPECT_EQ(db.count("workflow_state") + db.count("workflow_locks"), 9);

    EXPECT_EQ(run("state", QStringList{"break", "--key", "held", "--force"} + apply).status, 0);
    EXPECT_EQ(run("state", QStringList{"purge", "--cache-ttl", "1h"} + apply).json()["changed"].toInt(), 2);
    EXPECT_EQ(run("state", QStringList{"purge"} + apply).status, 0);
}

TEST_F(StateCommands, KeepAnEntrysSecretOutOfEverythingThatTheyPrint)
{
    db.createLedger();
    const QString file = scratchPath("state-audit.csv");
    QString all;
    for (const Ran& ran : {run("state", {}), run("state", {"show", "--key", "access_token"}), run("check", {}),
                           run("state", {"set", "--key", "access_token", "--value", "hunter2again", "--reason", "why"}),
                           run("state", QStringList{"remove", "--key", "access_token"} + apply),
                           run("audit", {"--json"}), run("export", {"--audit", "--output", file})})
        all += ran.out + ran.err;
    EXPECT_THAT(readFile(file), Mentions("access_token"));
    EXPECT_THAT(all + readFile(file), testing::Not(Mentions("hunter2")));
    EXPECT_THAT(run("audit", {"--json", "--reveal"}).out, Mentions("hunter2hunter2"));
}

TEST_F(StateCommands, InitMakesALedgerThatAListCanBeImportedInto)
{
    EXPECT_THAT(run("init", {"--print"}).out, Mentions("CREATE TABLE run_ledger"));
    EXPECT_EQ(db.count("sqlite_master WHERE name = 'run_ledger'"), 0);
    EXPECT_THAT(run("init", {"--with", "state,locks"}).err, Mentions("workflow_state exists already"));
    EXPECT_THAT(run("init", {}).out, Mentions("claimed"));
    EXPECT_EQ(run("state", QStringList{"import", "--key", "processed_ids", "--prefix", "o:"} + apply)
                  .json()["changed"]
                  .toInt(),
              3);
    EXPECT_EQ(db.count("run_ledger WHERE status = 'done' AND idempotency_key LIKE 'o:%'"), 3);
    EXPECT_EQ(run("state", {"seen", "--id", "A-2", "--json"}).json()[0]["seen"], true);
}

} // namespace

} // namespace ledgerdesk
