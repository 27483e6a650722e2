#include "core/export/export.h"
#include "core/repair/apply.h"
#include "core/repair/plan_runs.h"
#include "core/service/stores.h"
#include "tests/support/database.h"
#include "tests/support/relay.h"

#include <QFile>
#include <QFileInfo>
#include <QThread>

#include <csignal>
#include <sys/resource.h>

namespace ledgerdesk {
namespace {

using Kind = Outcome::Kind;

class Faults : public OnEachEngine {
protected:
    void fill(int runs)
    {
        m_runs = runs;
        db.createLedger();
        db.addStuck(runs);
    }

    /// How many were changed.
    qint64 expectChangedIfAndOnlyIfAudited()
    {
        db.connection->close();
        qint64 audited = 0;
        // One statement, since the transaction of a client that was killed may be ending just now.
        if (db.auditRows() > 0) {
            const Row row = db.rows("SELECT (SELECT count(*) FROM ledger), count(*), count(DISTINCT bare_key), "
                                    "(SELECT count(*) FROM ledgerdesk_audit_ledger a JOIN ledger l ON "
                                    "l.idempotency_key = a.bare_key) "
                                    "FROM ledgerdesk_audit_ledger")
                                .first();
            audited = row[1].integer();
            EXPECT_EQ((std::array{row[0].integer(), row[2].integer(), row[3].integer()}),
                      (std::array<qint64, 3>{m_runs - audited, audited, 0}));
        } else {
            EXPECT_EQ(db.count("ledger"), m_runs);
        }
        return audited;
    }

    Definition through(const Address& address) const
    {
        Definition definition = db.definition();
        definition.address = address;
        return definition;
    }

private:
    int m_runs = 0;
};
INSTANTIATE_ON_EACH_ENGINE(Faults);

class ServerFaults : public Faults {};
INSTANTIATE_ON(ServerFaults, Engine::Postgres, Engine::Mysql);

class FileFaults : public Faults {};
INSTANTIATE_ON(FileFaults, Engine::Sqlite);

TEST_P(Faults, KilledInMidRepair)
{
    fill(12'000);
    if (GetParam() == Engine::Sqlite)
        db.run("PRAGMA journal_mode = DELETE");
    qint64 audited = 0;
    for (const int delay : {0, 7, 23}) {
        QProcess program;
        program.start(LEDGERDESK_PROGRAM, {"release", db.address.text(), "--stuck", "--release-by", "delete",
                                           "--reason", "outage", "--yes", "--json"});
        while (db.auditRows() == audited && !program.waitForFinished(2)) {
        }
        QThread::msleep(delay);
        program.kill();
        program.waitForFinished();
        ASSERT_EQ(program.exitStatus(), QProcess::CrashExit) << program.readAllStandardError().toStdString();
        EXPECT_EQ(must(db.open()->page({})).size(), 200); // A reader gets past the journal that was left.
        audited = expectChangedIfAndOnlyIfAudited();
    }
    EXPECT_LT(audited, 12'000);
}

TEST_P(Faults, TheAuditRejectsItsRows)
{
    fill(3);
    repairNow(*db.open(), Action::Release, {.keys = {"k0"}});
    db.run("CREATE UNIQUE INDEX one_repair_only ON ledgerdesk_audit_ledger (format)");
    EXPECT_EQ(repairNow(*db.open(), Action::Release, {.stuck = true}).count(Kind::Skipped), 2);
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), 1);
}

TEST_P(FileFaults, TheDiskFillsUp)
{
    fill(5000);
    db.run("PRAGMA journal_mode = DELETE");
    const auto store = db.open();
    const Plan plan = must(planRepair(*store, Action::Release, Filter{.stuck = true}));
    // To SQLite, a limit on the size of files is a disk that takes no more.
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tight{static_cast<rlim_t>(QFileInfo(db.address.database).size() + 300'000), usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    const Result<RepairResult> report = applyPlan(*store, plan, "outage");
    setrlimit(RLIMIT_FSIZE, &usual);

    EXPECT_THAT(must(report).stoppedBy.value_or(Error()).message, Mentions("disk"));
    EXPECT_GT(report->count(Kind::Changed), 0);
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), report->count(Kind::Changed));
}

TEST_P(ServerFaults, TheServerDiesInsideATransaction)
{
    fill(1000);
    const auto store = db.open();
    const Plan plan = must(planRepair(*store, Action::Release, Filter{.stuck = true}));
    const Step& later = plan.steps[500];
    db.addTrigger("AFTER DELETE", "OLD.idempotency_key = " + db.text(later.key()),
                  db.pick("", "PERFORM pg_sleep(20)", "DO SLEEP(20)"));
    std::optional<RepairResult> report;
    {
        const std::jthread operating([&] { report = must(applyPlan(*makeStore(store->ledger()), plan, "outage")); });
        while (db.count(db.pick("", "pg_stat_activity WHERE wait_event = 'PgSleep'",
                                "information_schema.processlist WHERE state = 'User sleep'")) == 0)
            QThread::msleep(5);
        sharedServer(GetParam()).restart();
    }
    EXPECT_EQ(report->stoppedBy.value_or(Error()).kind, Error::Kind::Unreachable);
    EXPECT_GT(report->count(Kind::Changed), 0);
    EXPECT_EQ(report->outcomes[500].kind, Kind::NotTried);
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), report->count(Kind::Changed));
}

TEST_P(ServerFaults, TheConnectionIsCutDuringCommit)
{
    fill(3);
    Relay relay(db.address);
    const auto store = storeFor(through(relay.address()));
    const auto release = [&](const QString& key, Relay::Cut cut, bool stayDown) {
        relay.cutAt("DELETE FROM", "COMMIT", cut, stayDown);
        return repairNow(*store, Action::Release, {.keys = {key}}).outcomes.first().kind;
    };
    EXPECT_EQ(release("k0", Relay::Cut::BeforeClientHearsBack, false), Kind::Changed);
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), 1);
    EXPECT_EQ(release("k1", Relay::Cut::BeforeServerSeesIt, false), Kind::NotTried);
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), 1);
    EXPECT_EQ(release("k2", Relay::Cut::BeforeClientHearsBack, true), Kind::Unknown);
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), 2);
}

TEST_P(ServerFaults, ALinkCutWhileConnectingIsAnErrorAndNeverAnEmptyResult)
{
    fill(1);
    Relay relay(db.address);
    // Qt passes over a failure in most of what it sends as it opens.
    for (const QString& statement : db.pick({}, "client_encoding,SET ", "SET NAMES,SET ").split(',')) {
        relay.cutAt({}, statement.toUtf8(), Relay::Cut::BeforeServerSeesIt);
        Connection connection(relay.address(), Access::Read);
        if (const Result<QList<Row>> rows = connection.query("SELECT 1 FROM ledger"))
            EXPECT_EQ(rows->size(), 1) << qPrintable(statement);
        else
            EXPECT_EQ(rows.error().kind, Error::Kind::Unreachable) << qPrintable(statement);
        EXPECT_EQ(must(connection.query("SELECT 1 FROM ledger")).size(), 1) << qPrintable(statement);
    }
}

TEST_P(ServerFaults, NoRightToCreateOrWriteTheAudit)
{
    fill(3);
    const auto adviceIn = [](const RepairResult& report) {
        return report.stoppedBy.value_or(Error()).message.section("An administrator must run:", 1).trimmed();
    };
    const auto first = storeFor(through(db.addRole("SELECT, UPDATE, DELETE")));
    const QString create = adviceIn(repairNow(*first, Action::Release, {.keys = {"k0"}}));
    ASSERT_THAT(create, Mentions("CREATE TABLE"));
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), 0);
    db.run(create);
    EXPECT_EQ(repairNow(*first, Action::Release, {.keys = {"k0"}}).count(Kind::Changed), 1);

    const auto newcomer = storeFor(through(db.addRole("SELECT, UPDATE, DELETE")));
    const QString grant = adviceIn(repairNow(*newcomer, Action::Release, {.keys = {"k1"}}));
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), 1);
    db.run(grant);
    EXPECT_EQ(repairNow(*newcomer, Action::Release, {.keys = {"k1"}}).count(Kind::Changed), 1) << qPrintable(grant);
    EXPECT_EQ(expectChangedIfAndOnlyIfAudited(), 2);
}

TEST_P(ServerFaults, AConnectionDropsAndComesBack)
{
    fill(3000);
    Relay relay(db.address);
    const auto store = storeFor(through(relay.address()));
    const QString path = scratchPath("broken.csv");
    relay.cutAt("LIMIT 100", "LIMIT 800", Relay::Cut::BeforeClientHearsBack, true);
    EXPECT_EQ(exportRuns(*store, {.path = path}).error().kind, Error::Kind::Unreachable);
    EXPECT_FALSE(QFile::exists(path));
    EXPECT_FALSE(store->page({}));
    relay.setDown(false);
    EXPECT_EQ(must(store->page({})).size(), 200);

    // One that was dropped while idle is not even noticed.
    relay.setDown(true);
    QThread::msleep(100);
    relay.setDown(false);
    EXPECT_EQ(repairNow(*store, Action::Release, {.keys = {"k0"}}).count(Kind::Changed), 1);
}

} // namespace
} // namespace ledgerdesk
