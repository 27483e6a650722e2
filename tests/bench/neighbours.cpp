#include "tests/bench/neighbours.h"

#include "core/backends/redis/redis_client.h"
#include "tests/bench/timing.h"
#include "tests/driver/window_driver.h"
#include "tests/support/n8n_fixture.h"
#include "tests/support/program.h"
#include "tests/support/state_fixture.h"

#include <QAbstractItemView>

namespace ledgerdesk {

namespace {

const char* statusOf(qint64 number)
{
    if (number % 200 == 0)
        return "pending";
    if (number % 50 == 0)
        return "failed";
    return "done";
}

} // namespace

void benchN8n(Engine engine)
{
    constexpr int claims = 5000;
    constexpr int apart = 40;
    const Database db(engine);
    db.createLedger();
    db.addStuck(claims);
    db.run(QString("UPDATE ledger SET execution_id = id * %1").arg(apart));
    const N8nFixture n8n(engine == Engine::Sqlite ? engine : Engine::Postgres);
    QList<TestExecution> executions;
    for (int id = 1; id <= claims * apart; ++id)
        executions << TestExecution{id, id % apart == 0 ? "crashed" : "success"};
    n8n.add(executions);
    const auto added = [&](const QStringList& command) {
        return timeCommand(3, command + QStringList{"--n8n", n8n.db.address.text()}) - timeCommand(3, command);
    };
    std::printf("  n8n, with %d claims among %d executions, adds %.2f s to summary and %.2f s to a release's plan\n",
                claims, claims * apart, added({"summary", db.address.text()}),
                added({"release", db.address.text(), "--stuck", "--release-by", "delete", "--reason", "bench"}));
}

void benchRedis(qint64 keys, int repeats)
{
    const Address address = sharedServer(Engine::Redis).address();
    RedisClient client(address);
    const Instant now = localNow();
    for (qint64 first = 0; first < keys; first += 1000) {
        RedisCommand command{"MSET"};
        for (qint64 number = first; number < std::min(first + 1000, keys); ++number)
            command << "run:order-" + QByteArray::number(number)
                    << QString(R"({"status":"%1","workflow":"flow-%2","created_at":"%3","result":{"total":%4}})")
                           .arg(statusOf(number), QString::number(number % 12), Zone().iso(now - 1h - number * 2s),
                                QString::number(number % 997))
                           .toUtf8();
        must(client.call(command));
    }
    const double byHand = timeOf(repeats, [&] {
        outputOf("sh",
                 {"-c", R"(redis-cli -p "$0" --scan --pattern 'run:*' | sed 's/^/GET /' | redis-cli -p "$0" --pipe)",
                  address.port});
    });
    if (runProgram({"summary", address.text(), "--json"}).json()["runs"].toInteger() != keys)
        throw std::runtime_error("The summary miscounts the keys.");
    const double command = timeCommand(repeats, {"summary", address.text()});
    WindowDriver driver;
    const double window = timeOf(1, [&] {
        driver.window.open(Definition{.address = address});
        driver.settle();
    });
    std::printf(
        "Redis, %lld keys\n  scan and pipelined reads %.2f s; summary %.2f s, %.1fx that; window %.2f s, %.1fx\n", keys,
        byHand, command, command / byHand, window, window / byHand);
}

void benchState(Engine engine, qint64 entries)
{
    const Database db(engine);
    db.createLedger();
    addStateTables(db);
    for (qint64 first = 0; first < entries; first += 1000) {
        QStringList rows;
        for (qint64 number = first; number < first + 1000; ++number)
            rows << QString(R"(('flow-%1', 'cache:item-%2', '{"price": %2, "name": "Item"}', {ago:%3d}))")
                        .arg(number % 12)
                        .arg(number)
                        .arg(number % 32 + 1);
        db.run("INSERT INTO workflow_state (wf_name, state_key, state_value, updated_at) VALUES " + rows.join(", "));
    }
    WindowDriver driver;
    driver.window.open(db.definition());
    driver.settle();
    WindowDriver::until([&] { return driver.session().workflowData().has_value(); }, "the state");
    const double tab = timeOf(1, [&] {
        driver.showTab("tabs", "State");
        WindowDriver::until([&] { return driver.find<QAbstractItemView>("entries")->model()->rowCount() > 0; },
                            "the entries");
    });
    driver.showTab("tabs", "Runs");
    const double list = timeCommand(1, {"state", db.address.text()});
    std::printf(
        "  state, %lld entries: tab %.2f s; list %.2f s; purge of a tenth %.2f s\n", entries, tab, list,
        timeCommand(1, {"state", db.address.text(), "purge", "--cache-ttl", "1h", "--reason", "bench", "--yes"}));

    QStringList ids;
    for (qint64 number = 0; number < entries; ++number)
        ids << QString(R"("order-%1")").arg(number);
    if (engine == Engine::Mysql)
        db.run("ALTER TABLE workflow_state MODIFY state_value longtext");
    db.run("UPDATE workflow_state SET state_value = '[" + ids.join(',') + "]' WHERE state_key = 'processed_ids'");
    const double import =
        timeCommand(1, {"state", db.address.text(), "import", "--key", "processed_ids", "--reason", "bench", "--yes"});
    std::printf("  import of %lld ids %.2f s\n", db.count("ledger"), import);
}

} // namespace ledgerdesk
