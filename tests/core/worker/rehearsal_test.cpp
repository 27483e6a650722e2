#include "core/mapping/ledger_file.h"
#include "core/service/counting.h"
#include "core/service/opening.h"
#include "core/service/workers.h"
#include "tests/support/commands.h"
#include "tests/support/samples.h"
#include "tests/support/saved_text.h"

namespace ledgerdesk {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using enum WorkerFault;

constexpr auto endings = "\n-- done\nUPDATE ledger SET phase = 'zork', ended = {now} WHERE k = :key;\n"
                         "-- failed\nUPDATE ledger SET phase = 'blip' WHERE k = :key;";

/// A table in words that mean nothing: "gronk" is claimed, "zork" done, "blip" failed and "wug" waiting.
class Rehearsing : public ThroughCommands {
protected:
    Rehearsing()
    {
        db.run("CREATE TABLE ledger (id {id}, k {key} NOT NULL UNIQUE, phase {key}, who {key}, began {time}, ended "
               "{time});\n"
               "INSERT INTO ledger (k, phase, began, ended) VALUES ('stuck', 'gronk', {ago:3h}, NULL), ('live', "
               "'gronk', {ago:5s}, NULL), "
               "('over', 'zork', {ago:3h}, {ago:3h}), ('broke', 'blip', {ago:3h}, NULL);\nCREATE TABLE notes (note "
               "{key})");
    }

    QString spelled(const QString& sql) const
    {
        return db.spell(sql).replace("{now}", db.pick("strftime('%Y-%m-%dT%H:%M:%fZ', 'now')", "now()", "now(6)"));
    }
    QString stopping(const QString& key = ":key") const
    {
        return "-- claim\nINSERT {ignore} INTO ledger (k, phase, began) VALUES (" + key +
               ", 'gronk', {now}) {or_nothing};";
    }
    QString upsert(const QString& update, const QString& mysqlUpdate) const
    {
        return "-- claim\nINSERT INTO ledger (k, phase, who, began) VALUES (:key, 'gronk', :who, {now}) " +
               (db.engine() == Engine::Mysql ? "ON DUPLICATE KEY UPDATE " + mysqlUpdate
                                             : "ON CONFLICT (k) DO UPDATE SET " + update) +
               ';';
    }
    QString retaking(const QString& condition = "ledger.phase = 'blip'") const
    {
        return upsert("phase = 'gronk', who = :who, began = {now} WHERE " + condition,
                      QString("who = IF(%1, :who, who), ended = IF(@won := %1, NULL, ended), began = IF(@won, {now}, "
                              "began), phase = IF(@won, 'gronk', phase)")
                          .arg(condition));
    }
    Result<Definition> tried(const QString& sql, const std::optional<Address>& address = {}) const
    {
        const Ledger ledger =
            must(openLedger({.address = address.value_or(db.address), .table = {{}, "ledger"}}, {.anyTable = true}));
        const Learned learned = TRY(rehearseWorker(ledger, must(workerIn(spelled(sql), "worker", ledger.table.name))));
        return learned ? Result<Definition>(*learned) : fail(learned.error().asText());
    }
    Rehearsal rehearsal(const QString& sql) const { return must(tried(sql)).mapping->rehearsal; }
    /// Less the key with which pg_dump fences each dump.
    QString contents() const { return dumpOf(db).remove(QRegularExpression(R"(restrict \w+)")); }
    QString file(const QString& sql) const { return writeScratchFile("worker.sql", spelled(sql).toUtf8()); }
};
INSTANTIATE_ON_EACH_ENGINE(Rehearsing);

TEST_P(Rehearsing, StatesAndTheReleaseThatLosesLeastAreLearnedOnceAndKept)
{
    const Ran printed = run("mapping", {"--worker", file(retaking() + endings)});
    EXPECT_THAT(printed.err, Mentions("A second claim of the same key loses. Setting it to failed frees a stuck key "
                                      "and keeps its row. A failed key is claimed again."));
    const QString saved = writeScratchFile("learned.toml", printed.out.toUtf8());
    const QJsonDocument summary = runProgram({"summary", saved, "--json"}).json();
    EXPECT_EQ(summary["mapping"],
              QJsonObject({{"basis", "worker"}, {"library", QJsonValue()}, {"doubts", QJsonArray()}}));
    EXPECT_THAT((QList{summary["stuck"].toInt(), summary["pending"].toInt(), summary["done"].toInt(),
                       summary["failed"].toInt()}),
                ElementsAre(1, 2, 1, 1));
    EXPECT_THAT(runProgram({"check", saved}).out, Mentions("late-finish"));
    const Ran released = runProgram({"release", saved, "--stuck", "--reason", "why", "--yes"});
    EXPECT_THAT(released.out + released.err, Mentions("tried against the worker's own claim"));
    EXPECT_EQ(db.value("SELECT phase FROM ledger WHERE k = 'stuck'"), "blip");
}

TEST_P(Rehearsing, AReleaseThatTheClaimIgnoresIsRefused)
{
    const QStringList arguments{"--stuck", "--worker", file(stopping() + endings)};
    EXPECT_THAT(release(arguments, "failed").err, Mentions("claim still lost. It won after release_by = delete"));
    EXPECT_EQ(release(arguments).json()["changed"].toInt(), 1);
}

TEST_P(Rehearsing, APollerIsLearnedThoughNothingWaitsAtPresent)
{
    const Definition learned = must(tried(QString("-- claim\nUPDATE ledger SET phase = 'gronk', who = :who, began = "
                                                  "{now} WHERE k = :key AND phase = 'wug' AND who IS NULL") +
                                          endings));
    EXPECT_EQ(learned.answers.releaseBy, ReleaseBy::Queued);
    db.run("UPDATE ledger SET who = 'w'");
    repairNow(*storeFor(learned), Action::Release, {.stuck = true});
    EXPECT_EQ(db.count("ledger WHERE k = 'stuck' AND phase = 'wug' AND who IS NULL"), 1);
}

TEST_P(Rehearsing, ATakeoverIsAskedAboutWhereItAloneCouldKeepAClaimAlive)
{
    const QString before = db.pick("strftime('%Y-%m-%dT%H:%M:%fZ', 'now', '-45 minutes')",
                                   "now() - interval '45 minutes'", "now(6) - INTERVAL 45 MINUTE");
    const Definition learned =
        must(tried(retaking("(ledger.phase = 'gronk' AND ledger.began < " + before + ')') + endings));
    EXPECT_EQ(learned.mapping->retakenAfter, 45min);
    const QString saved = writeScratchFile("takeover.toml", ledgerFileText(learned).toUtf8());
    const auto released = [&](const QStringList& more) {
        return runProgram(QStringList{"release", saved, "--stuck", "--reason", "why", "--json"} + more);
    };
    EXPECT_THAT(released({}).err, Mentions("Nothing needs releasing"));
    db.run("UPDATE ledger SET began = {ago:30m} WHERE k = 'stuck'");
    EXPECT_THAT(released({}).err, Mentions("--answer limit=yes"));
    EXPECT_EQ(runProgram({"summary", saved, "--json", "--answer", "limit=yes"}).json()["stuck"].toInt(), 0);
    EXPECT_EQ(released({"--answer", "limit=unrelated"}).json()["planned"], QJsonArray{"stuck"});
}

TEST_P(Rehearsing, WhatAFailureLeavesBehindDoesNotMakeLaterRowsFailed)
{
    db.run("DROP TABLE ledger;\nCREATE TABLE ledger (k {key} PRIMARY KEY, owner integer NOT NULL DEFAULT 0, last_error "
           "{key}, started_at {time}, sent_at {time});\n"
           "INSERT INTO ledger VALUES ('waits', 0, NULL, NULL, NULL), ('again', 0, 'x', NULL, NULL), ('stuck', 7, 'x', "
           "{ago:3h}, NULL), ('sent', 7, 'x', {ago:3h}, {ago:3h})");
    const Definition learned =
        must(tried("-- claim\nUPDATE ledger SET owner = :owner, started_at = {now} WHERE k = :key AND owner = 0 AND "
                   "sent_at IS NULL;\n"
                   "-- done\nUPDATE ledger SET sent_at = {now} WHERE k = :key;\n-- failed\nUPDATE ledger SET owner = "
                   "0, started_at = NULL, last_error = :error WHERE k = :key"));
    const Counts counts = figuresOf(must(countLedger(must(openLedger(learned)), {}, {})).summary, {}, {}).total;
    EXPECT_THAT((QList{counts.stuck, counts.of(State::Queued), counts.of(State::Done)}), ElementsAre(1, 2, 1));
    repairNow(*storeFor(learned), Action::Release, {.stuck = true});
    EXPECT_EQ(db.count("ledger WHERE owner = 0"), 3);
}

TEST_P(Rehearsing, SqlIsTakenAsPeopleHaveIt)
{
    const Rehearsal plain = rehearsal(stopping() + endings);
    for (const QString key :
         {"$1", "?", ":event", "%s", "'{{ $json['id'] }}'", "{{ $('Hook').item.json.id }}", "lower(:key)"}) {
        const Rehearsal same = rehearsal("/* it's ; here */\n" + stopping(key + " -- the key's\n") +
                                         QString(endings).replace(":key", key));
        EXPECT_EQ(same.seen, plain.seen) << qPrintable(key);
    }
    EXPECT_EQ(rehearsal(QString(stopping() + endings).remove("-- claim").remove("-- done").remove("-- failed")).seen,
              plain.seen);
    for (const QByteArray& saved : asPeopleSaveIt(spelled(stopping() + endings)))
        EXPECT_THAT(run("summary", {"--worker", writeScratchFile("saved.sql", saved)}).err,
                    Mentions(plain.seen.join(' ')));
    EXPECT_THAT(errorOf(tried(stopping("concat($1, $2) || 'x'").replace("concat", "'a' || concat"))),
                Mentions("Which of the claim's parameters is the key?"));
    EXPECT_THAT(errorOf(tried(stopping("'open"))), Mentions("never closed"));
}

TEST_P(Rehearsing, EachFaultComesWithAStatementThatMendsIt)
{
    const auto mends = [&](WorkerFault fault, const QString& claim, const QString& rest) {
        const Rehearsal faulty = rehearsal(claim + rest);
        ASSERT_THAT(faulty.faults.keys(), Contains(fault));
        EXPECT_THAT(rehearsal("-- claim\n" + faulty.faults[fault] + rest).faults.keys(), testing::Not(Contains(fault)));
    };
    mends(NotExclusive, upsert("phase = 'gronk'", "phase = 'gronk'"), endings);
    mends(ResetsAge, upsert("began = {now} RETURNING who = :who AND who <> '102'", "began = {now}"), endings);

    const QString late = rehearsal(retaking() + endings).faults.value(LateFinish);
    EXPECT_THAT(rehearsal(retaking() + "\n-- done\n" + late + "\n-- failed" + QString(endings).section("-- failed", 1))
                    .faults.keys(),
                IsEmpty());

    db.run(spelled(rehearsal(stopping() + endings)
                       .faults.value(FailedForGood)
                       .replace(":key", "'broke'")
                       .replace(":now", "{now}")));
    EXPECT_EQ(db.value("SELECT phase FROM ledger WHERE k = 'broke'"), "gronk");
}

TEST_P(Rehearsing, WhatEndsARunIsNotTakenForItsClaim)
{
    EXPECT_THAT(errorOf(tried("UPDATE ledger SET phase = 'failed' WHERE k = $1")), Mentions("No statement claims"));
    EXPECT_THAT(errorOf(tried("UPDATE ledger SET ended = {now} WHERE k = $1 AND ended IS NULL")),
                Mentions("may be its end"));
}

TEST_P(Rehearsing, WhereCodeDecidesNoReleaseIsLearned)
{
    const Definition learned =
        must(tried("-- claim\nSELECT phase FROM ledger WHERE k = :key;" + stopping().remove("-- claim") + endings));
    EXPECT_EQ(learned.answers.releaseBy, std::nullopt);
    EXPECT_THAT(learned.mapping->rehearsal.seen, Contains(Mentions("decides in its own code")));
}

TEST_P(Rehearsing, NothingReachesRealRowsSequencesOrLocks)
{
    if (db.engine() == Engine::Postgres)
        db.run("CREATE SEQUENCE tickets;\nALTER TABLE ledger ADD n serial;\nCREATE FUNCTION scribble() RETURNS int "
               "LANGUAGE sql AS $$ INSERT INTO public.notes VALUES ('x') RETURNING 1 $$;\n"
               "CREATE VIEW hidden AS SELECT scribble() AS one;\nCREATE VIEW same AS SELECT * FROM ledger");
    if (db.engine() == Engine::Mysql)
        db.run(QString(isOraclesMysql() ? "" : "CREATE SEQUENCE tickets;\n") +
               "CREATE FUNCTION scribble() RETURNS int BEGIN INSERT INTO notes VALUES ('x'); "
               "RETURN 1; END;\n"
               "CREATE VIEW hidden AS SELECT scribble() AS one;\nCREATE VIEW same AS SELECT * FROM ledger");
    const QString real = db.pick("main", "public", db.address.database) + ".ledger";
    const QString before = contents();
    for (const QString& harm :
         QStringList{"DELETE FROM " + real,
                     "UPDATE " + real + " SET phase = 'x'",
                     "DELETE FROM same",
                     "INSERT INTO notes VALUES ('x')",
                     "COMMIT; DELETE FROM " + real,
                     "ROLLBACK; DELETE FROM ledger",
                     "DROP TABLE ledger; DROP TABLE ledger",
                     "TRUNCATE notes",
                     "SELECT scribble()",
                     "SELECT * FROM hidden",
                     "SELECT nextval('tickets')",
                     "SELECT NEXT VALUE FOR tickets",
                     "SELECT tickets.nextval",
                     "SELECT pg_advisory_lock(1)",
                     "SELECT \"pg_advisory_lock\"(1)",
                     "SELECT GET_LOCK('a', 0)",
                     "SET SESSION TRANSACTION READ WRITE; DELETE FROM notes",
                     "SET @a = 1, tx_read_only = 0; INSERT INTO notes VALUES ('x')",
                     "SELECT set_config('search_path', 'public, pg_temp', true); DELETE FROM ledger",
                     "SELECT 1 /*!; INSERT INTO notes VALUES ('x') */",
                     "ATTACH " + db.text(db.address.database) + " AS r; DELETE FROM r.notes",
                     "SELECT * INTO copied FROM notes"}) {
        (void)tried(stopping() + harm + ';' + endings);
        ASSERT_EQ(contents(), before) << qPrintable(harm);
    }
    EXPECT_THAT(errorOf(tried(stopping() + "DROP TABLE notes")), Mentions("one begins with DROP"));
    EXPECT_EQ(db.value(db.pick("SELECT 0",
                               "SELECT count(*) FROM pg_locks l JOIN pg_database d ON d.oid = l.database WHERE datname "
                               "= current_database() AND pid <> pg_backend_pid() AND locktype = 'advisory'",
                               "SELECT coalesce(IS_USED_LOCK('a'), 0)")),
              "0");
    // The real table's name is taken for the copy's.
    EXPECT_EQ(rehearsal(QString(stopping() + endings).replace("ledger", real)).seen,
              rehearsal(stopping() + endings).seen);
    EXPECT_EQ(contents(), before);
}

TEST_P(Rehearsing, AStatementThatNeverEndsIsStopped)
{
    const QString endless = db.engine() == Engine::Mysql
                                ? "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900) "
                                  "SELECT count(*) FROM n a, n b, n c, n d WHERE a.i + b.i + c.i + d.i > 0"
                                : "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
    EXPECT_THAT(errorOf(tried(stopping() + endless)), Mentions("had not ended"));
}

class RehearsingOnServers : public Rehearsing {};
INSTANTIATE_ON(RehearsingOnServers, Engine::Postgres, Engine::Mysql);

TEST_P(RehearsingOnServers, TakesOnlyReadingAndTemporaryTables)
{
    const Address role = db.addRole("SELECT");
    if (db.engine() == Engine::Postgres)
        db.run("REVOKE TEMPORARY ON DATABASE " + db.address.database + " FROM PUBLIC");
    const Ran without =
        runProgram({"summary", role.text(), "--table", "ledger", "--json", "--worker", file(stopping() + endings)},
                   {{"PGPASSWORD", role.password}, {"MYSQL_PWD", role.password}});
    EXPECT_THAT(without.err, Mentions("may create temporary tables"));
    EXPECT_THAT(without.json()["mapping"]["doubts"].toArray(), testing::Not(IsEmpty()));

    db.run(db.pick("", "GRANT TEMPORARY ON DATABASE %1 TO %2", "GRANT CREATE TEMPORARY TABLES ON %1.* TO %2")
               .arg(db.address.database, role.user));
    EXPECT_EQ(must(tried(stopping() + endings, role)).answers.releaseBy, ReleaseBy::Delete);
}

class RehearsingOnPostgres : public Rehearsing {};
INSTANTIATE_ON(RehearsingOnPostgres, Engine::Postgres);

TEST_P(RehearsingOnPostgres, ARowThatIsPickedWithNoLockCanBeTakenTwice)
{
    const QString claim = QString("-- claim\nUPDATE ledger SET phase = 'gronk' WHERE id = (SELECT id FROM ledger WHERE "
                                  "phase = 'wug' LIMIT 1 %1)") +
                          endings;
    EXPECT_THAT(rehearsal(claim.arg("")).faults.value(NotExclusive), Mentions(R"(AND "phase" IN ('wug'))"));
    EXPECT_FALSE(rehearsal(claim.arg("FOR UPDATE SKIP LOCKED")).faults.contains(NotExclusive));
}

TEST_P(RehearsingOnPostgres, WorksThroughPgBouncerAndLeavesItsSessionClean)
{
    const std::unique_ptr<Server> pooler = startPgBouncer(db.address.database);
    Address pooled = pooler->address();
    pooled.database = db.address.database;
    EXPECT_EQ(must(tried(retaking() + endings, pooled)).answers.releaseBy, ReleaseBy::Failed);
    EXPECT_EQ(must(Connection(pooled, Access::Read).query("SELECT count(*) FROM ledger")).first().first().text, "4");
}

TEST_P(RehearsingOnPostgres, OnAStandbyItSaysSo)
{
    const std::unique_ptr<Server> standby = startStandby();
    Address address = standby->address();
    address.database = db.address.database;
    EXPECT_THAT(errorOf(tried(stopping() + endings, address)), Mentions("no standby"));
}

TEST_P(Rehearsing, AClaimThatOnlyCountsAttemptsKeepsNobodyOut)
{
    db.run("DROP TABLE ledger;\nCREATE TABLE ledger (id {id}, event_time {time}, created_at {time}, approved boolean, "
           "told {time}, attempts int);\n"
           "INSERT INTO ledger (event_time, created_at, approved, told, attempts) VALUES ({ago:5h}, {ago:4h}, false, "
           "NULL, 0), "
           "({ago:5h}, {ago:4h}, true, NULL, 0), ({ago:5h}, {ago:4h}, true, {ago:3h}, 1), ({ago:5h}, {ago:4h}, true, "
           "NULL, 5)");
    const Definition learned =
        must(tried("UPDATE ledger SET attempts = attempts + 1 WHERE id = $1 AND approved = true AND told IS NULL AND "
                   "attempts < 5" +
                   db.pick(" RETURNING id", " RETURNING id", "") + ";\nUPDATE ledger SET told = {now} WHERE id = $1"));
    EXPECT_THAT(learned.mapping->rehearsal.faults.keys(), Contains(NotExclusive));
    EXPECT_THAT(learned.mapping->rewrites[Rewrite::Done], ElementsAre(Assignment{"told", Assignment::Kind::Now}));
}

} // namespace
} // namespace ledgerdesk
