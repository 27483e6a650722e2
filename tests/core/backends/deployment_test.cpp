#include "core/connect/parse_address.h"
#include "core/repair/apply.h"
#include "core/repair/plan_runs.h"
#include "core/repair/undo.h"
#include "core/service/opening.h"
#include "core/summary/summary_counter.h"
#include "tests/support/database.h"
#include "tests/support/program.h"
#include "tests/support/relay.h"

#include <QThread>

namespace ledgerdesk {
namespace {

Counts countAll(Store& store)
{
    SummaryCounter counter({}, 1h, {.sliceRows = 100, .tailRows = 20});
    must(counter.countAll(store));
    return figuresOf(counter.summary(), {}, {}).total;
}

Definition at(const Address& address)
{
    return {.address = address, .answers = {ReleaseBy::Delete}};
}

class Deployed : public OnEachEngine {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.addStuck(500);
    }
};

class OnServers : public Deployed {};
INSTANTIATE_ON(OnServers, Engine::Postgres, Engine::Mysql);
class OnPostgres : public Deployed {};
INSTANTIATE_ON(OnPostgres, Engine::Postgres);
class OnFiles : public Deployed {};
INSTANTIATE_ON(OnFiles, Engine::Sqlite);

TEST_P(OnServers, ARoleThatMayOnlySelectBrowsesAndIsToldWhyItCannotRepair)
{
    const auto store = storeFor(at(db.addRole("SELECT")));
    EXPECT_EQ(countAll(*store).stuck, 500);
    EXPECT_THAT(errorOf(planRepair(*store, Action::Release, Filter{.stuck = true})), Mentions("privilege"));
    EXPECT_THAT(
        errorOf(planRepair(*storeFor(at(db.addRole("SELECT, UPDATE"))), Action::Release, Filter{.stuck = true})),
        Mentions("no DELETE privilege"));
}

TEST_P(OnServers, AWrongPasswordAndAServerThatIsDownAreNamed)
{
    Address address = db.addRole("SELECT");
    address.password = "hunter2";
    EXPECT_THAT(errorOf(openLedger(at(address))),
                testing::AllOf(Mentions("rejected the password"), testing::Not(Mentions("hunter2"))));
    address.password.clear();
    EXPECT_EQ(openLedger(at(address)).error().kind, Error::Kind::Password);
    address.port = QString::number(freePort());
    EXPECT_THAT(errorOf(openLedger(at(address))), Mentions("is not running"));
}

TEST_P(OnServers, TlsIsUsedOrRefusedAndSaidSo)
{
    Server& server = sharedServer(GetParam());
    const Relay elsewhere(db.address, {}, "127.0.0.2");
    const auto open = [&](const QString& options) {
        return openLedger(at(must(parseAddress(elsewhere.address().text() + options))));
    };
    EXPECT_THAT(errorOf(open(db.pick("", "?sslmode=require", ""))),
                Mentions(db.pick("", "does not support SSL", "TLS")));
    EXPECT_FALSE(must(open(db.pick("", "?sslmode=disable", "?ssl-mode=DISABLED"))).encrypted);

    server.restart(tlsArguments(GetParam()));
    const QString verifying = db.pick("", "?sslmode=verify-ca&sslrootcert=", "?ssl-mode=VERIFY_CA&ssl-ca=");
    const Engine other = GetParam() == Engine::Postgres ? Engine::Mysql : Engine::Postgres;
    EXPECT_TRUE(must(open({})).encrypted);
    EXPECT_TRUE(must(open(verifying + server.path("server.crt"))).encrypted);
    EXPECT_THAT(errorOf(open(verifying + sharedServer(other).path("server.crt"))), Mentions("certificate"));
    server.restart();
}

TEST_P(OnPostgres, LibpqsEnvironmentPasswordFileAndServicesWork)
{
    const Address role = db.addRole("SELECT");
    const QString passwords = writeScratchFile("pgpass", "*:*:*:*:" + role.password.toUtf8());
    QFile::setPermissions(passwords, QFile::ReadOwner | QFile::WriteOwner);
    const QString services = writeScratchFile("services", QString("[shop]\nhost=%1\nport=%2\ndbname=%3\nuser=%4\n")
                                                              .arg(role.host, role.port, role.database, role.user)
                                                              .toUtf8());
    const Ran byService = runProgram({"summary", "postgresql://?service=shop", "--json"},
                                     {{"PGSERVICEFILE", services}, {"PGPASSFILE", passwords}});
    EXPECT_EQ(byService.json()["stuck"].toInt(), 500) << qPrintable(byService.err);
    const Ran byEnvironment = runProgram({"summary", "postgresql://", "--json"}, {{"PGHOST", role.host},
                                                                                  {"PGPORT", role.port},
                                                                                  {"PGDATABASE", role.database},
                                                                                  {"PGUSER", role.user},
                                                                                  {"PGPASSWORD", role.password}});
    EXPECT_EQ(byEnvironment.json()["stuck"].toInt(), 500) << qPrintable(byEnvironment.err);
}

TEST_P(OnPostgres, BehindPgBouncerInTransactionMode)
{
    const auto pooler = startPgBouncer(db.address.database);
    db.addTrigger("BEFORE DELETE", "OLD.idempotency_key = 'k7'", "{reject}");
    for (int round = 0; round < 2; ++round) {
        const auto store = storeFor(at(pooler->address()));
        EXPECT_EQ(countAll(*store).stuck, 500);
        const RepairResult report = repairNow(*store, Action::Release, {.stuck = true});
        EXPECT_EQ(report.count(Outcome::Kind::Changed), 499);
        EXPECT_EQ(must(applyPlan(*store, must(planUndo(*store, report.repair)), "back")).count(Outcome::Kind::Changed),
                  499);
    }
    // Nothing of ours is left on the pooled sessions for the user's own programs to meet.
    QProcess psql;
    const QString settings = "-cSELECT current_setting('lock_timeout'), current_setting('transaction_read_only'), "
                             "current_setting('bytea_output'), "
                             "(SELECT count(*) FROM pg_prepared_statements)";
    psql.start(postgresProgram("psql"), {"-AtX", settings, settings, pooler->address().text()});
    psql.waitForFinished();
    EXPECT_EQ(QString(psql.readAll()), "0|off|hex|0\n0|off|hex|0\n");
}

TEST_P(OnPostgres, OnAHotStandby)
{
    const auto standby = startStandby();
    Address address = standby->address();
    address.database = db.address.database;
    const auto store = storeFor(at(address));
    EXPECT_EQ(countAll(*store).stuck, 500);
    EXPECT_THAT(errorOf(planRepair(*store, Action::Release, Filter{.stuck = true})), Mentions("standby"));
}

TEST_P(OnPostgres, TheAuditIsPrivateAndHiddenRowsAreOwnedUpTo)
{
    // As Supabase sets a database up.
    db.run("DROP ROLE IF EXISTS anon;\nCREATE ROLE anon;\nGRANT ALL ON ledger TO anon;\nALTER DEFAULT PRIVILEGES GRANT "
           "ALL ON TABLES TO anon");
    const Address repairer = db.addRole("SELECT, UPDATE, DELETE");
    const Address reader = db.addRole("SELECT");
    repairNow(*db.open(), Action::Release, {.keys = {"k0"}});
    EXPECT_EQ(
        db.value("SELECT has_table_privilege('anon', 'ledgerdesk_audit_ledger', 'SELECT, INSERT, UPDATE, DELETE')"),
        "false");
    EXPECT_THAT(errorOf(storeFor(at(reader))->audit({})), Mentions("may not read the audit"));
    EXPECT_EQ(repairNow(*storeFor(at(repairer)), Action::Release, {.keys = {"k1"}}).count(Outcome::Kind::Changed), 1);
    EXPECT_FALSE(Connection(repairer, Access::Write).exec("DELETE FROM ledgerdesk_audit_ledger"));

    db.run("ALTER TABLE ledger ENABLE ROW LEVEL SECURITY");
    EXPECT_THAT(storeFor(at(reader))->ledger().cautions(), testing::ElementsAre(Mentions("Row-level security")));
    EXPECT_THAT(db.open()->ledger().cautions(), testing::IsEmpty());
    db.run("DROP OWNED BY anon");
}

TEST_P(OnFiles, WhileAnotherProcessWrites)
{
    for (const QString mode : {"WAL", "DELETE"}) {
        db.connection->close(); // Changing the mode would keep pages that it cached before the last writes.
        db.run("PRAGMA journal_mode = " + mode);
        QString script = ".timeout 10000\nPRAGMA synchronous = OFF;\n";
        for (int i = 0; i < 3000; ++i)
            script += QString("INSERT INTO ledger (idempotency_key, status, created_at) VALUES ('%1%2', 'done', "
                              "'2020-01-01T00:00:00Z');\n%3")
                          .arg(mode)
                          .arg(i)
                          .arg(i % 50 == 0 ? ".shell sleep 0.01\n" : "");
        const qint64 before = db.count("ledger WHERE status = 'done'");
        const auto store = db.open();
        QProcess worker;
        worker.setStandardInputFile(writeScratchFile("worker.sql", script.toUtf8()));
        worker.start("sqlite3", {"-bail", db.address.database});
        EXPECT_EQ(store->ledger().readersOverlap, mode == "WAL");
        EXPECT_EQ(repairNow(*store, Action::MarkFailed, {.keys = {mode == "WAL" ? "k0" : "k1"}})
                      .count(Outcome::Kind::Changed),
                  1);
        for (qint64 seen = before; !worker.waitForFinished(1);)
            EXPECT_LE(std::exchange(seen, countAll(*store).of(State::Done)), db.count("ledger WHERE status = 'done'"));
        EXPECT_EQ(worker.readAllStandardError(), "");
        EXPECT_EQ(countAll(*store).of(State::Done), before + 3000);
    }
}

TEST_P(OnFiles, BrowsingLeavesTheFileAndItsFolderAsTheyWere)
{
    db.connection->close();
    const QString before = readFile(db.address.database);
    const QStringList files = QDir(scratchPath({})).entryList();
    EXPECT_EQ(countAll(*db.open()).stuck, 500);
    must(planRepair(*db.open(), Action::Release, Filter{.stuck = true}));
    EXPECT_TRUE(readFile(db.address.database) == before);
    EXPECT_EQ(QDir(scratchPath({})).entryList(), files);
}

} // namespace
} // namespace ledgerdesk
