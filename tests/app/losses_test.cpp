#include "core/backends/redis/redis_client.h"
#include "core/base/text.h"
#include "tests/support/commands.h"

#include <QDir>
#include <QTemporaryDir>

#include <unistd.h>

namespace ledgerdesk {
namespace {

/// Ways in which a repair, or just looking, could lose something or harm a worker.
class Losses : public ThroughCommands {};
INSTANTIATE_ON_EACH_ENGINE(Losses);
class MysqlLosses : public Losses {};
INSTANTIATE_ON(MysqlLosses, Engine::Mysql);
class SqliteLosses : public Losses {};
INSTANTIATE_ON(SqliteLosses, Engine::Sqlite);

TEST_P(MysqlLosses, NoDeleteIsMadeWhileACascadeCouldBeHidden)
{
    db.createLedger();
    db.addStuck(3);
    release({"--key", "k2"});
    db.run("CREATE TABLE charges (run bigint, FOREIGN KEY (run) REFERENCES ledger (id) ON DELETE CASCADE);\nINSERT "
           "INTO charges VALUES (1)");
    const Address role = db.addRole("SELECT, UPDATE, DELETE", false);
    db.run("GRANT SELECT, INSERT ON ledgerdesk_audit_ledger TO " + role.user);
    const auto asRole = [&](const QString& method) {
        return runProgram({"release", role.text(), "--table", "ledger", "--stuck", "--release-by", method, "--reason",
                           "why", "--yes"},
                          {{"MYSQL_PWD", role.password}});
    };
    const Ran refused = asRole("delete");
    EXPECT_EQ(refused.status, 3);
    EXPECT_EQ(keys(), "k0|k1");
    db.run("GRANT PROCESS ON *.* TO " + role.user);
    EXPECT_THAT(asRole("delete").err, Mentions("GRANT REFERENCES"));

    db.run(refused.err.trimmed().section('\n', -1));
    EXPECT_THAT(asRole("delete").out, testing::AllOf(Mentions("SELECT on every row of"), Mentions("charges")));
    db.run("GRANT SELECT ON charges TO " + role.user);
    EXPECT_THAT(asRole("delete").out, Mentions("rows of another table"));
    EXPECT_EQ(db.count("charges"), 1);

    db.add({{"k3"}});
    db.run("DROP TABLE charges;\nREVOKE REFERENCES ON *.* FROM " + role.user);
    EXPECT_EQ(asRole("delete").status, 0);
}

TEST_P(MysqlLosses, AnEmptyEnumIsRefusedAndAnImpossibleDateComesBack)
{
    db.createLedger();
    db.addStuck(2);
    db.run("ALTER TABLE ledger ADD kind enum('a', 'b'), ADD due date;\nSET sql_mode = 'ALLOW_INVALID_DATES';\nUPDATE "
           "ledger SET kind = IF(id = 1, 'c', 'a'), due = '2027-02-31'");
    EXPECT_THAT(refusalOf(preview({"--stuck"}), "k0"), Mentions("\"kind\""));
    EXPECT_EQ(undo(release({"--stuck"})).status, 0);
    EXPECT_EQ(db.count("ledger WHERE CAST(due AS CHAR) = '2027-02-31'"), 2);
}

TEST_P(Losses, ARowThatTheTableWouldNotTakeBackIsRefusedInThePreview)
{
    if (db.engine() == Engine::Mysql && isOraclesMysql())
        GTEST_SKIP() << "MySQL has no way to store a row that fails a check";
    const QString rules = "CHECK (n > 0), FOREIGN KEY (shop) REFERENCES shops (id)";
    db.run("CREATE TABLE shops (id integer PRIMARY KEY);\nINSERT INTO shops VALUES (1);\n"
           "CREATE TABLE ledger (id {id}, idempotency_key {key} UNIQUE, status {key}, created_at {time}, n integer, "
           "shop integer" +
           db.pick(", " + rules, "", ", " + rules) + ");\n" +
           db.pick("PRAGMA ignore_check_constraints = ON;\nPRAGMA foreign_keys = OFF;\n", "",
                   "SET check_constraint_checks = 0, foreign_key_checks = 0;\n") +
           "INSERT INTO ledger (idempotency_key, status, created_at, n, shop) VALUES ('check', 'pending', {ago:3h}, 0, "
           "1), ('orphan', 'pending', {ago:3h}, 1, 2), "
           "('fine', 'pending', {ago:3h}, 1, 1), ('nulls', 'pending', {ago:3h}, NULL, NULL);\n" +
           db.pick(
               "",
               "ALTER TABLE ledger ADD CHECK (n > 0) NOT VALID, ADD FOREIGN KEY (shop) REFERENCES shops (id) NOT VALID",
               ""));
    const QStringList stuck{"--stuck", "--answer", "claims-null:n=unrelated", "--answer", "claims-null:shop=unrelated"};
    const Ran planned = preview(stuck);
    EXPECT_THAT(refusalOf(planned, "check"), Mentions("fails the table's check"));
    EXPECT_THAT(refusalOf(planned, "orphan"), Mentions("shops lacks"));
    const Ran released = release(stuck);
    EXPECT_EQ(keys(), "check|orphan");
    EXPECT_EQ(undo(released).json()["changed"].toInt(), 2);
}

TEST_P(SqliteLosses, ARunWhoseIdHasPassedToAnotherComesBackUnderANewOne)
{
    db.run("CREATE TABLE ledger (id INTEGER PRIMARY KEY, idempotency_key TEXT UNIQUE, status TEXT, created_at TEXT);\n"
           "INSERT INTO ledger VALUES (1, 'a', 'pending', {ago:3h}), (2, 'b', 'pending', {ago:3h}), (3, 'c', "
           "'pending', {ago:3h}), (4, 'd', 'pending', {ago:3h})");
    const Ran released = release({"--stuck"});
    db.run("INSERT INTO ledger (idempotency_key, status) VALUES ('x', 'done'), ('y', 'done');\nCREATE TABLE notes (run "
           "REFERENCES ledger);\nINSERT INTO notes VALUES (2)");
    const Ran undone = undo(released);
    EXPECT_THAT(refusalOf(undone, "b"), Mentions("this row's id"));
    EXPECT_THAT(undone.json()["remarks"][0]["why"].toString(), Mentions("new id"));
    EXPECT_EQ(keys(), "x|y|c|d|a");
}

TEST_P(SqliteLosses, AReaderWhoMayNotWriteLeavesNothingInTheWorkersWay)
{
    db.createLedger();
    db.addStuck(3);
    db.connection->close();
    const QTemporaryDir folder;
    const QString path = folder.filePath("runs.sqlite");
    ASSERT_TRUE(QFile::copy(db.address.database, path));
    // Only root can be someone else. For anyone, a file that is read-only for now has the same effect.
    const QString script =
        geteuid() == 0
            ? R"(chmod 1777 %1; chmod 644 %2; cp "$1" %1/program; shift; setpriv --reuid=nobody --regid=nogroup --clear-groups %1/program "$@"; rm %1/program)"
            : R"(cd %1; chmod 444 %2; "$@")";
    const auto listed = [&] {
        return runProgramIn(script.arg(folder.path(), path), {"list", path, "--json"}).json().array().size();
    };
    EXPECT_EQ(listed(), 3);
    EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files), QStringList("runs.sqlite"));

    QFile::setPermissions(path, QFile::permissions(path) | QFile::WriteOwner);
    Connection worker({.database = path}, Access::Write);
    must(worker.exec("DELETE FROM ledger WHERE id = 1"));
    EXPECT_EQ(listed(), 2);
}

TEST(RedisLosses, FieldsKeepTheirTimeToLiveThroughARepairAndItsUndo)
{
    const auto server = startNewRedis();
    RedisClient client(server->address());
    must(client.call(
        {"HSET", "run:k", "status", "pending", "created_at", Zone().iso(localNow() - 3h).toUtf8(), "otp", "1"}));
    must(client.call({"HEXPIRE", "run:k", "5000", "FIELDS", "2", "status", "otp"}));
    const auto expectKept = [&] {
        const QList<Reply> left =
            must(client.call({"HTTL", "run:k", "FIELDS", "3", "status", "otp", "created_at"})).items;
        EXPECT_GT(left[0].integer, 4000);
        EXPECT_GT(left[1].integer, 4000);
        EXPECT_EQ(left[2].integer, -1);
    };
    const QStringList common{"--table", "run:*", "--reason", "why", "--yes", "--json"};
    for (const QString method : {"failed", "delete"}) {
        const Ran released =
            runProgram(QStringList{"release", server->address().text(), "--stuck", "--release-by", method} + common);
        ASSERT_EQ(released.json()["changed"].toInt(), 1) << qPrintable(released.err);
        if (method == "failed")
            expectKept();
        EXPECT_EQ(
            runProgram(QStringList{"undo", server->address().text(), released.json()["repair"].toString()} + common)
                .status,
            0);
        expectKept();
    }
}

TEST(RedisLosses, AValuePastTheLimitIsMarkedAndLeftAlone)
{
    RedisClient client(sharedServer(Engine::Redis).address());
    must(client.pipeline({{"FLUSHALL"},
                          {"SETRANGE", "cache:w:huge", "30000000", "x"},
                          {"SETRANGE", "cache:w:a", "15000000", "x"},
                          {"SETRANGE", "cache:w:b", "15000000", "x"}}));
    const Ran ran = runProgram(
        {"state", client.address().text(), "evict", "--key", "cache:w:huge", "--reason", "why", "--yes", "--json"});
    EXPECT_THAT(refusalOf(ran, "cache:w:huge"), Mentions("too long")) << qPrintable(ran.out + ran.err);
    EXPECT_EQ(runProgram({"state", client.address().text(), "--json"}).json().array().size(), 3);
    must(client.call({"FLUSHALL"}));
}

} // namespace
} // namespace ledgerdesk
