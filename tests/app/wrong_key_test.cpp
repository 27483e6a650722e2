#include "core/repair/apply.h"
#include "core/repair/undo.h"
#include "tests/support/commands.h"
#include "tests/support/state_fixture.h"

namespace ledgerdesk {
namespace {

/// Ways in which a key that should stay blocked could be freed.
class WrongKey : public ThroughCommands {
protected:
    void addDone(const QString& workflow, int count, Duration took) const
    {
        QList<TestRun> runs;
        for (int i = 0; i < count; ++i)
            runs << TestRun{workflow + QString::number(i), "done", 10h, workflow};
        db.add(runs);
        db.run(QString("UPDATE ledger SET created_at = {ago:10h}, updated_at = {ago:%1s} WHERE status = 'done' AND "
                       "workflow_name = '%2'")
                   .arg((10h - took) / 1s)
                   .arg(workflow));
    }
    void createTenants() const
    {
        db.run("CREATE TABLE ledger (id {id}, tenant_id {key} NOT NULL, event_id {key} NOT NULL, status {key}, "
               "created_at {time}, UNIQUE (tenant_id, event_id));\n"
               "INSERT INTO ledger (tenant_id, event_id, status, created_at) VALUES ('a', 'evt_1', 'pending', "
               "{ago:3h}), ('b', 'evt_1', 'pending', {ago:3h}), "
               "('a', 'evt_2', 'pending', {ago:3h}), ('b', 'evt_2', 'done', {ago:3h}), ('a', 'evt_3', 'pending', "
               "{ago:3h})");
    }
};
INSTANTIATE_ON_EACH_ENGINE(WrongKey);

TEST_P(WrongKey, EachWorkflowIsMeasuredOnItsOwnDoneRunsWhereverTheyLie)
{
    db.createLedger();
    addDone("slow", 50, 1h);
    db.add({{"slow live", "pending", 30min, "slow"},
            {"slow dead", "pending", 3h, "slow"},
            {"new live", "pending", 30min, "new"},
            {"quick dead", "pending", 30min, "quick"}});
    addDone("quick", 25'000, 1s);

    const QJsonDocument summary = run("summary").json();
    EXPECT_EQ(summary["stuck"].toInt(), 2);
    EXPECT_NEAR(summary["stuck_after_seconds"].toInt(), 7200, 2);
    for (const QJsonValue workflow : summary["workflows"].toArray())
        EXPECT_NEAR(workflow["stuck_after_seconds"].toInt(), workflow["name"] == "quick" ? 900 : 7200, 2);
    EXPECT_EQ(run("list", {"--stuck"}).json().array().size(), 2);
    // These two measure a workflow only once they meet one of its claims.
    const QJsonArray listed = run("list", {"--state", "pending"}).json().array();
    EXPECT_EQ(std::ranges::count_if(listed, [](const QJsonValue& claim) { return claim["stuck"].toBool(); }), 2);
    run("export", {"--output", scratchPath("all.csv")});
    EXPECT_THAT(readFile(scratchPath("all.csv")),
                testing::AllOf(Mentions("slow live,pending,false"), Mentions("new live,pending,false"),
                               Mentions("slow dead,pending,true"), Mentions("quick dead,pending,true")));
    EXPECT_THAT(refusalOf(release({"--key", "slow live"}), "slow live"), Mentions("Not stuck"));
    EXPECT_EQ(release({"--stuck"}).json()["changed"].toInt(), 2);
    EXPECT_EQ(db.status("slow live") + db.status("new live") + db.status("quick dead"), "pendingpending");
    EXPECT_EQ(run("audit", {"--key", "quick dead"}).json()[0]["stuck_after_seconds"].toInt(), 900);
}

TEST_P(WrongKey, WithNoIntegerIdARareWorkflowIsStillMeasuredOnItsOldRuns)
{
    db.run("CREATE TABLE ledger (idempotency_key {key} PRIMARY KEY, workflow_name {key}, status {key}, created_at "
           "{time}, updated_at {time})");
    QStringList rows{"('monthly live', 'monthly', 'pending', {ago:30m}, {ago:30m})",
                     "('monthly dead', 'monthly', 'pending', {ago:3h}, {ago:3h})",
                     "('quick dead', 'quick', 'pending', {ago:30m}, {ago:30m})"};
    for (int index = 0; index < 1500; ++index)
        rows << (index < 20 ? QString("('k%1', 'monthly', 'done', {ago:720h}, {ago:719h})")
                            : QString("('k%1', 'quick', 'done', {ago:36001s}, {ago:36000s})"))
                    .arg(index);
    db.run("INSERT INTO ledger VALUES " + rows.join(", "));

    EXPECT_EQ(run("summary").json()["stuck"].toInt(), 2);
    EXPECT_THAT(textsIn(run("list", {"--stuck"}).json().array(), "key"),
                testing::ElementsAre("quick dead", "monthly dead"));
    EXPECT_EQ(run("list", {"--limit", "1000"}).json().array().size(), 1000);
    EXPECT_EQ(release({"--stuck"}).json()["changed"].toInt(), 2);
    EXPECT_EQ(db.status("monthly live"), "pending");
}

TEST_P(WrongKey, OneSlowRunShowsThatItsWorkflowIsSlow)
{
    db.createLedger();
    addDone("slow", 1, 1h);
    addDone("quick", 1200, 1s);
    db.add({{"slow live", "pending", 30min, "slow"}, {"quick dead", "pending", 30min, "quick"}});
    EXPECT_EQ(release({"--stuck"}).json()["changed"].toInt(), 1);
    EXPECT_EQ(db.status("slow live"), "pending");
}

TEST_P(WrongKey, KeysThatAreShownAlikeAreAmbiguous)
{
    db.run(
        "CREATE TABLE ledger (id {id}, tenant_id {key}, event_id {key} NOT NULL, status {key}, created_at {time}, "
        "UNIQUE (tenant_id, event_id));\n"
        "INSERT INTO ledger (tenant_id, event_id, status, created_at) VALUES ('a / b', 'c', 'pending', {ago:3h}), "
        "('a', 'b / c', 'pending', {ago:3h}), ('x / y', 'z', 'pending', {ago:3h}), (NULL, 'e', 'pending', {ago:3h})");
    EXPECT_EQ(release({"--key", "a / b / c"}).json()["refused"].toArray().size(), 2);
    EXPECT_EQ(release({"--key", "x / y / z", "--key", " / e"}).json()["changed"].toInt(), 2);
    EXPECT_EQ(db.count("ledger"), 2);
}

TEST_P(WrongKey, NewerClaimsAndRepairedRunsDoNotMoveAThreshold)
{
    db.createLedger();
    addDone("orders", 50, 1h);
    db.add({{"live", "pending", 30min}});
    QList<TestRun> more;
    for (int i = 0; i < 1100; ++i)
        more << TestRun{'p' + QString::number(i), "pending", i < 50 ? Duration(90h) : 1min};
    db.add(more);
    EXPECT_EQ(run("mark-done", {"--stuck", "--reason", "why", "--yes"}).json()["changed"].toInt(), 50);
    EXPECT_NEAR(run("summary").json()["stuck_after_seconds"].toInt(), 7200, 2);
    EXPECT_EQ(db.status("live"), "pending");
}

TEST_P(WrongKey, APartThatNamesSeveralKeysChangesNone)
{
    createTenants();
    const Ran shared = release({"--key", "evt_1", "--key", "evt_2", "--key", "evt_3", "--stuck"});
    EXPECT_EQ(shared.status, 3);
    for (const char* key : {"a / evt_1", "b / evt_1", "a / evt_2", "b / evt_2"})
        EXPECT_THAT(refusalOf(shared, key), Mentions("Several keys")) << key;
    EXPECT_EQ(db.count("ledger"), 4);

    const Ran whole = release({"--key", "a / evt_1", "--key", "b / evt_1"});
    EXPECT_EQ(whole.json()["changed"].toInt(), 2);
    EXPECT_EQ(undo(whole, {"--key", "evt_1"}).json()["changed"].toInt(), 0);
    EXPECT_EQ(undo(whole, {"--key", "b / evt_1"}).json()["changed"].toInt(), 1);
}

TEST_P(WrongKey, AnEntryThatSeveralWorkflowsHaveIsNotRemovedFromAll)
{
    addStateTables(db);
    db.run("INSERT INTO workflow_state (wf_name, state_key, state_value) VALUES ('mail', 'last_id', '7')");
    const QStringList remove{"state", db.address.text(), "remove", "--key", "last_id", "--reason", "why", "--yes"};
    EXPECT_THAT(runProgram(remove).err, Mentions("mail / last_id"));
    EXPECT_EQ(runProgram(remove + QStringList{"--workflow", "mail"}).status, 0);
    EXPECT_EQ(db.count("workflow_state WHERE state_key = 'last_id'"), 1);
}

TEST_P(WrongKey, AnExactMatchComesBeforeTidyingEvenOnceItsRowIsGone)
{
    db.createLedger(false);
    db.add({{"k1"}, {"k1 "}, {"- k2"}, {"k2"}, {"k3"}});
    const QStringList list{"--keys-from", writeScratchFile("keys.txt", "k1 \r\n- k2\r\n* k3 \r\n")};
    EXPECT_EQ(release(list).status, 0);
    EXPECT_EQ(keys(), "k1|k2");
    EXPECT_EQ(release(list).status, 3);
    EXPECT_EQ(keys(), "k1|k2");
}

TEST_P(WrongKey, TheProgramsOwnExportsAreListsOfKeys)
{
    db.createLedger();
    db.add({{"a,\"b\"\nc"}, {"=1+1"}, {" padded "}, {"padded", "done"}});
    for (const QString name : {"stuck.csv", "stuck.jsonl"}) {
        ASSERT_EQ(run("export", {"--stuck", "--output", scratchPath(name)}).status, 0);
        const Ran planned = preview({"--keys-from", scratchPath(name)});
        EXPECT_EQ(planned.status, 0) << qPrintable(planned.out + planned.err);
        EXPECT_EQ(planned.json()["planned"].toArray().size(), 3);
    }
    EXPECT_EQ(run("list", {"--keys-from", writeScratchFile("other.csv", "ref,total\nx,1\ny,2\n")}).status, 2);
}

TEST_P(WrongKey, ABulkReleaseTakesFailedRunsOnlyWhenTheyWereAskedFor)
{
    db.createLedger();
    db.add({{"stuck"}, {"f1", "failed"}, {"f2", "failed"}, {"f3", "failed"}, {"f4", "failed"}});
    db.run("UPDATE ledger SET error = 'Timeout' WHERE idempotency_key = 'f2'");
    for (const QStringList& filter : {QStringList{"--workflow", "orders"}, {"--since", "9h"}, {"--search", "f"}})
        EXPECT_THAT(refusalOf(release(filter), "f1"), Mentions("not asked for"));
    EXPECT_EQ(keys(), "f1|f2|f3|f4");
    release({"--key", "f1"});
    release({"--error", "Timeout"});
    EXPECT_EQ(keys(), "f3|f4");
    release({"--workflow", "orders", "--state", "failed"});
    EXPECT_EQ(keys(), "");
}

TEST_P(WrongKey, AnOptionThatContradictsWhatIsOnRecordIsRefused)
{
    ASSERT_EQ(runProgram({"init", db.address.text(), "--table", "ledger"}).status, 0);
    db.run("INSERT INTO ledger (idempotency_key, created_at, claimed_at) VALUES ('k', {ago:3h}, {ago:3h})");
    const QString file = writeScratchFile("own.toml", run("mapping").out.toUtf8());
    for (const QString& ledger : {file, db.address.text()}) {
        const Ran ran =
            runProgram({"release", ledger, "--stuck", "--release-by", "delete", "--reason", "why", "--yes"});
        EXPECT_EQ(ran.status, 3);
        EXPECT_THAT(ran.err, Mentions("contradicts"));
    }
    EXPECT_EQ(release({"--stuck"}, "failed").status, 0);
    EXPECT_EQ(db.status("k"), "failed");
}

TEST_P(WrongKey, ALeaseIsEndedOnceForEachClaim)
{
    db.run("CREATE TABLE ledger (id {id}, idempotency_key {key} UNIQUE, status {key}, created_at {time}, locked_until "
           "{time});\n"
           "INSERT INTO ledger (idempotency_key, status, created_at, locked_until) VALUES ('k', 'pending', {ago:3h}, "
           "{ago:2h})");
    EXPECT_EQ(release({"--stuck"}, "expire").status, 0);
    EXPECT_THAT(refusalOf(release({"--key", "k", "--force"}, "expire"), "k"), Mentions("released already"));
    EXPECT_EQ(db.auditRows(), 1);
    db.run("UPDATE ledger SET locked_until = {ago:1h}");
    EXPECT_EQ(release({"--stuck"}, "expire").status, 0);
}

TEST_P(WrongKey, UndoLooksForALaterRepairAsItIsApplied)
{
    db.createLedger();
    db.addStuck(1);
    const auto store = db.open();
    const Plan plan = must(planUndo(*store, repairNow(*store, Action::Release, {.stuck = true}).repair));
    db.addStuck(1);
    repairNow(*db.open(), Action::Release, {.stuck = true});
    EXPECT_EQ(must(applyPlan(*store, plan, "back")).outcomes.first().reason, Reason::Moved);
    EXPECT_EQ(keys(), "");
}

TEST_P(WrongKey, UndoDoesNotMissAClaimThatIsNotCommittedYet)
{
    for (const QString method : {"delete", "failed"}) {
        db.run("DROP TABLE IF EXISTS ledger");
        db.createLedger(false);
        db.add({{method}});
        const Ran released = release({"--stuck"}, method);
        db.run("BEGIN");
        db.add({{method, "pending", 0s}});
        EXPECT_EQ(undo(released).status, 3);
        db.run("COMMIT");
        EXPECT_THAT(refusalOf(undo(released), method), Mentions("claimed again"));
        EXPECT_EQ(db.count("ledger WHERE status = 'pending'"), 1);
    }
}

} // namespace
} // namespace ledgerdesk
