// Has a released program repair a database on each engine, and keeps it as it was before and after. See README.md.

#include "core/backends/redis/redis_client.h"
#include "core/base/whole_file.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

class Recorder {
public:
    explicit Recorder(Address address) : m_address(std::move(address)) {}

    QJsonDocument run(const QString& command, const QStringList& more) const
    {
        const Ran ran = runProgram(QStringList{command, m_address.text(), "--json"} + more);
        if (ran.status != 0)
            throw std::runtime_error((command + ' ' + more.join(' ') + ": " + ran.out + ran.err).toStdString());
        return ran.json();
    }

    /// Returns its id.
    QString repair(const QString& command, const QStringList& more) const
    {
        return run(command, more + QStringList{"--reason", "the worker died – ‘03:10’", "--yes"})["repair"].toString();
    }

    void save(const QString& suffix, const QByteArray& content) const
    {
        must(WholeFile::save(qEnvironmentVariable("LEDGERDESK_SAMPLES") + '/' + nameOf(m_address.engine) + suffix,
                             content));
    }

    /// What the program says of each ledger, less what depends on when and where it is asked.
    void saveAnswers(const QStringList& tables) const
    {
        QJsonObject answers;
        for (const QString& table : tables) {
            QJsonObject summary = run("summary", {"--table", table}).object();
            summary.remove("as_of");
            summary.remove("stuck_after_seconds");
            QStringList mapping = runProgram({"mapping", m_address.text(), "--table", table}).out.split('\n');
            mapping.removeIf([](const QString& line) { return line.startsWith("address = "); });
            answers[table] = QJsonObject{{"audit", run("audit", {"--table", table, "--reveal"}).array()},
                                         {"list", run("list", {"--table", table, "--reveal"}).array()},
                                         {"summary", summary},
                                         {"mapping", mapping.join('\n')}};
        }
        save(".json", QJsonDocument(answers).toJson());
    }

private:
    Address m_address;
};

void fillTables(const Database& db)
{
    const QString old =
        db.pick("'2026-03-01T03:10:00.123Z'", "'2026-03-01 03:10:00.123456+00'", "'2026-03-01 03:10:00.123456'");
    db.run("CREATE TABLE webhook_events (id {id}, event_id {key} NOT NULL UNIQUE, status {key} NOT NULL, amount "
           "decimal(12, 2), ratio double precision, body " +
           db.pick("blob", "bytea", "blob") + ", payload text, created_at {time})");
    for (const QString key : {"deleted", "O'Neil – 字", "restored", "done"})
        db.run(QString("INSERT INTO webhook_events (event_id, status, amount, ratio, body, payload, created_at) "
                       "VALUES (%1, '%2', 19.90, 0.1, %3, %4, %5)")
                   .arg(db.text(key), key == "done" ? "done" : "pending", db.pick("X'00ff'", R"('\x00ff')", "X'00ff'"),
                        db.text(R"({"order": 90071992547409931, "token": "a\\b"})"), old));
    for (const QString key : {"released", "marked-done", "marked-failed", "forced", "left"})
        db.run(QString("INSERT INTO run_ledger (idempotency_key, workflow_name, execution_id, claim_id, "
                       "duplicate_count, created_at, claimed_at) VALUES ('%1', 'orders', '7', 'c', 2, %2, %3)")
                   .arg(key, old, key == "forced" ? "{ago:1s}" : old));
    db.run(QString(R"(INSERT INTO workflow_state (workflow_name, state_key, state_value, updated_at) VALUES
 ('orders', 'last_id', '41', %1), ('orders', 'seen_ids', '["A-1", "A-2"]', %1), ('orders', 'cache:rates', '{}', %1);
INSERT INTO workflow_locks VALUES ('nightly', '7', %1, %1);
INSERT INTO id_mappings (source_system, target_system, source_id, target_id, created_at)
 VALUES ('shop', 'crm', 's1', 'c1', %1))")
               .arg(old));
}

void logDuplicates(const Database& db, const Recorder& program)
{
    const QStringList install{"install", "--table", "webhook_events"};
    if (db.engine() == Engine::Mysql)
        db.run(program.run("trigger", install + QStringList{"--reason", "why"})["sql"].toString().chopped(1).replace(
            "WORKERS_ACCOUNT", "root@localhost"));
    else
        program.repair("trigger", install);
    for (int delivery = 0; delivery < 3; ++delivery)
        db.run("INSERT {ignore} INTO webhook_events (event_id, status, created_at) VALUES ('thrice', 'done', "
               "{ago:-1s}) {or_nothing}");
}

class Write : public OnEachEngine {};

TEST_P(Write, Tables)
{
    const Recorder program(db.address);
    program.run("init", {"--with", "state,locks,mappings"});
    fillTables(db);
    logDuplicates(db, program);
    program.save("-before.sql", dumpOf(db).toUtf8());

    const QStringList events{"--table", "webhook_events", "--release-by", "delete"};
    program.repair("release", events + QStringList{"--key", "deleted", "--key", "O'Neil – 字"});
    program.repair("undo", events + QStringList{program.repair("release", events + QStringList{"--key", "restored"})});
    const auto repair = [&](const QString& command, const QStringList& more) {
        program.repair(command, more + QStringList{"--table", "run_ledger"});
    };
    repair("release", {"--key", "released"});
    repair("release", {"--key", "forced", "--force"});
    repair("mark-done", {"--key", "marked-done"});
    repair("mark-failed", {"--key", "marked-failed"});
    repair("state", {"set", "--key", "last_id", "--value", "5", "--expect", "41"});
    repair("state", {"import", "--key", "seen_ids"});
    repair("state", {"evict", "--key", "cache:rates"});
    repair("state", {"break", "--key", "nightly"});
    repair("state", {"remove", "--key", "s1"});
    program.save(".sql", dumpOf(db).toUtf8());
    program.saveAnswers({"webhook_events", "run_ledger"});
}

INSTANTIATE_ON_EACH_ENGINE(Write);

TEST(WriteRedis, Keys)
{
    const Server& server = sharedServer(Engine::Redis);
    RedisClient client(server.address());
    const Recorder program(server.address());
    const auto save = [&](const QString& suffix) {
        must(client.call({"SAVE"}));
        QFile file(server.path("dump.rdb"));
        ASSERT_TRUE(file.open(QIODevice::ReadOnly));
        program.save(suffix, file.readAll());
    };
    const QByteArray old = "2026-03-01T03:10:00Z";
    const auto json = [&](const char* status) {
        return R"({"status": ")" + QByteArray(status) + R"(", "created_at": ")" + old + R"(", "amount": 1.50})";
    };
    must(client.pipeline({{"SET", "run:deleted", json("pending"), "EXAT", "4102444800"},
                          {"SET", "run:marked", json("pending")},
                          {"SET", "run:done", json("done")},
                          {"HSET", "run:hash", "status", "pending", "created_at", old, "body", "\xff\xfe"},
                          {"SET", "cache:orders:rates", "{}"},
                          {"SET", "lock:nightly", "7"}}));
    save("-before.rdb");
    const QStringList runs{"--table", "run:*", "--release-by", "delete"};
    program.repair("release", runs + QStringList{"--key", "run:deleted", "--key", "run:hash"});
    program.repair("mark-done", runs + QStringList{"--key", "run:marked"});
    program.repair("state", runs + QStringList{"evict", "--key", "cache:orders:rates"});
    program.repair("state", runs + QStringList{"break", "--key", "lock:nightly", "--force"});
    save(".rdb");
    program.saveAnswers({"run:*"});
}

} // namespace

} // namespace ledgerdesk
