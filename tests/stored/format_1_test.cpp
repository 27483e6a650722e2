#include "core/backends/redis/redis_client.h"
#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/mapping/ledger_file.h"
#include "core/service/layouts.h"
#include "core/service/opening.h"
#include "core/service/preferences.h"
#include "core/service/saved_ledgers.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <QJsonArray>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

using testing::ElementsAre;

QString sample(const QString& name)
{
    return samplePath("format-1/" + name);
}

/// A later version may say more, but must say all that was said.
void expectSays(const QJsonValue& now, const QJsonValue& then, const QString& where)
{
    if (then.isObject()) {
        for (const QString& name : then.toObject().keys())
            expectSays(now[name], then[name], where + '.' + name);
    } else if (then.isArray()) {
        ASSERT_EQ(now.toArray().size(), then.toArray().size()) << where.toStdString();
        for (qsizetype index = 0; index < then.toArray().size(); ++index)
            expectSays(now[index], then[index], where + '.' + QString::number(index));
    } else {
        EXPECT_TRUE(now == then)
            << (where + " is " + now.toVariant().toString() + ", and was " + then.toVariant().toString()).toStdString();
    }
}

QJsonValue ask(const Address& address, const QString& table, const QStringList& command)
{
    const Ran ran =
        runProgram(QStringList{command.first(), address.text(), "--table", table, "--json"} + command.sliced(1));
    EXPECT_EQ(ran.status, 0) << (command.join(' ') + ran.out + ran.err).toStdString();
    return ran.json().isArray() ? QJsonValue(ran.json().array()) : ran.json().object();
}

QJsonObject answersOn(Engine engine)
{
    return QJsonDocument::fromJson(readFile(sample(nameOf(engine) + ".json")).toUtf8()).object();
}

void expectSameAnswers(const Address& address)
{
    const QJsonObject answers = answersOn(address.engine);
    ASSERT_FALSE(answers.isEmpty());
    for (const QString& table : answers.keys()) {
        const QJsonValue then = answers[table];
        expectSays(ask(address, table, {"audit", "--reveal"}), then["audit"], table + " audit");
        expectSays(ask(address, table, {"list", "--reveal"}), then["list"], table + " list");
        expectSays(ask(address, table, {"summary"}), then["summary"], table + " summary");
    }
}

/// Returns how many repairs there were to take back.
qsizetype undoEverything(const Address& address)
{
    const QJsonObject answers = answersOn(address.engine);
    QSet<QString> undone;
    for (const QString& table : answers.keys()) {
        for (const QJsonValue entry : answers[table]["audit"].toArray()) {
            const QString repair = entry["repair"].toString();
            if (undone.contains(repair) || !entry["undone_by"].isNull() || entry["since"].isNull())
                continue;
            ask(address, table, {"undo", repair, "--reason", "why", "--yes"});
            undone << repair;
        }
    }
    return undone.size();
}

class Format1 : public OnEachEngine {
protected:
    void SetUp() override { restoreDump(db, sample(nameOf(db.engine()) + ".sql")); }
};

TEST_P(Format1, TablesAuditsAndTheTriggersLogReadAsTheyDid)
{
    expectSameAnswers(db.address);
    const QJsonValue duplicates = ask(db.address, "webhook_events", {"summary"})["duplicates"];
    EXPECT_EQ(duplicates["source"].toString(), "trigger");
    EXPECT_EQ(duplicates["count"].toInt(), 2);

    const QJsonValue answers = answersOn(db.engine()).value("run_ledger");
    const Definition then = must(parseLedgerFile(answers["mapping"].toString(), {}));
    const Ledger now = must(openLedger(db.definition(std::nullopt, "run_ledger")));
    EXPECT_TRUE(now.mapping == then.mapping);
    EXPECT_EQ(now.definition.answers.releaseBy, ReleaseBy::Failed);
}

TEST_P(Format1, EveryRepairCanStillBeUndoneExactly)
{
    EXPECT_EQ(undoEverything(db.address), 10);
    const Database before(db.engine());
    restoreDump(before, sample(nameOf(db.engine()) + "-before.sql"));
    for (const QString table : {"webhook_events", "run_ledger", "workflow_state", "workflow_locks", "id_mappings"}) {
        const Dialect& sql = db.connection->dialect();
        const QStringList columns =
            listOf(must(db.connection->catalogue().tables(*db.connection, table)).first().columns,
                   [&](const Column& column) { return sql.read(sql.term(column)); });
        const QString query = "SELECT " + columns.join(", ") + " FROM " + table + " ORDER BY 1";
        EXPECT_FALSE(db.rows(query).isEmpty());
        EXPECT_TRUE(db.rows(query) == before.rows(query)) << table.toStdString();
    }
}

TEST_P(Format1, NewRepairsJoinTheOldAuditAndInitKnowsItsTables)
{
    const qint64 entries = db.count("ledgerdesk_audit_run_ledger");
    ask(db.address, "run_ledger", {"release", "--key", "left", "--reason", "why", "--yes"});
    EXPECT_EQ(db.count("ledgerdesk_audit_run_ledger"), entries + 1);
    EXPECT_THAT(runProgram({"init", db.address.text(), "--with", "state,locks,mappings"}).err,
                Mentions("there already"));
}

INSTANTIATE_ON_EACH_ENGINE(Format1);

std::unique_ptr<Server> redisWith(const QString& name)
{
    std::unique_ptr<Server> server = startRedis();
    EXPECT_TRUE(QFile::copy(sample(name), server->path("dump.rdb")));
    QFile::setPermissions(server->path("dump.rdb"), QFile::ReadOwner | QFile::ReadGroup | QFile::ReadOther);
    server->restart();
    return server;
}

TEST(Format1OnRedis, TheAuditReadsAsItDidAndEveryRepairCanStillBeUndone)
{
    const std::unique_ptr<Server> server = redisWith("redis.rdb");
    expectSameAnswers(server->address());
    EXPECT_EQ(undoEverything(server->address()), 4);

    const std::unique_ptr<Server> original = redisWith("redis-before.rdb");
    RedisClient now(server->address());
    RedisClient before(original->address());
    for (const char* key : {"run:deleted", "run:marked", "cache:orders:rates", "lock:nightly"})
        EXPECT_EQ(must(now.call({"GET", key})).text, must(before.call({"GET", key})).text) << key;
    EXPECT_EQ(must(now.call({"HGET", "run:hash", "body"})).text, "\xff\xfe");
    EXPECT_EQ(must(now.call({"HLEN", "run:hash"})).integer, 3);
    EXPECT_GE(must(now.call({"EXPIRETIME", "run:deleted"})).integer, 4102444800);
}

TEST(Format1Files, TheDemoOpensWithNoQuestionsAndItsRepairCanBeUndone)
{
    const Address demo{.database = scratchPath("released-demo.sqlite")};
    outputOf("sh", {"-c", R"(gzip -dc "$1" > "$2")", "sh", sample("demo.sqlite.gz"), demo.database});
    const QJsonDocument then = QJsonDocument::fromJson(readFile(sample("demo.json")).toUtf8());
    const QString table = then["table"].toString();
    expectSays(ask(demo, table, {"summary"}), then.object(), "demo");
    const QString repair = ask(demo, table, {"audit"})[0]["repair"].toString();
    EXPECT_GT(ask(demo, table, {"undo", repair, "--reason", "why", "--yes"})["changed"].toInt(), 0);
    EXPECT_GT(ask(demo, table, {"release", "--stuck", "--reason", "why", "--yes"})["changed"].toInt(), 0);
}

TEST(Format1Files, ALedgerFileKeepsEverySetting)
{
    const Definition read = must(readLedgerFile(sample("every-setting.toml")));
    EXPECT_EQ(read.name, "orders – 字");
    EXPECT_EQ(read.environment, Environment::Production);
    EXPECT_EQ(read.address.text(), "postgresql://postgres@127.0.0.1:5544/shop?sslmode=disable");
    EXPECT_EQ(read.table.text(), "billing.webhook_events");
    EXPECT_TRUE(read.answers == (Answers{ReleaseBy::Failed, must(Zone::named("America/Mexico_City")), 45min}));
    EXPECT_FALSE(read.allowRepairs);
    EXPECT_THAT(read.mapping->key, ElementsAre("provider", "event_id"));
    EXPECT_THAT(setOf(read.mapping->times, &TimeColumn::role), testing::SizeIs(8));
    EXPECT_THAT(setOf(read.mapping->states, &StateRule::test), testing::SizeIs(8));

    // Whatever is written today must hold each of its lines, but for the version.
    QStringList lines = readFile(sample("every-setting.toml")).split('\n', Qt::SkipEmptyParts).sliced(1);
    for (const QString& line : ledgerFileText(read).split('\n'))
        lines.removeOne(line);
    EXPECT_THAT(lines, testing::IsEmpty());
}

TEST(Format1Files, SavedLedgersLayoutsViewsAndPreferencesAreAllThere)
{
    restoreConfiguration(sample("config"));
    const auto forget = qScopeGuard([] { restoreConfiguration({}); });
    const Definition saved = must(resolveLedger("demo"));
    const Ledger ledger{.definition = saved, .table = {.name = saved.table}};
    EXPECT_EQ(saved.address.database, "/tmp/samples/shop.sqlite");
    const Layout layout = layoutOf(ledger);
    ASSERT_EQ(layout.columns.size(), 19);
    EXPECT_EQ(layout.columns[1].name, "key");
    EXPECT_EQ(layout.columns[1].width, 190);
    EXPECT_EQ(std::ranges::count(layout.columns, true, &ColumnPlace::hidden), 12);
    EXPECT_THAT(layout.splitters, ElementsAre(testing::SizeIs(31), testing::SizeIs(31)));
    const SavedView view{
        "failed, workflow charge-order, keys that contain ORD",
        {.states = {State::Failed}, .workflow = "charge-order", .since = instantAt(1796580000000), .search = "ORD"},
        30 * 24h,
        {RunOrder::By::Key, false}};
    EXPECT_TRUE(viewsOf(ledger) == QList{view});

    const Preferences preferences = Preferences::load();
    EXPECT_EQ(preferences.lastLedger, "/tmp/samples/config/ledgerdesk/ledgers/demo.toml");
    EXPECT_EQ(preferences.zone, "Africa/Addis_Ababa");
    EXPECT_EQ(preferences.appearance, "dark");
    EXPECT_EQ(preferences.geometry.size(), 66);
}

} // namespace

} // namespace ledgerdesk
