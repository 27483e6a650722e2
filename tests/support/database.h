#pragma once

#include "core/backends/sql/connection.h"
#include "core/model/plan.h"
#include "core/store/store.h"
#include "tests/support/expect.h"
#include "tests/support/servers.h"

namespace ledgerdesk {

struct TestRun {
    QString key;
    QString status = "pending";
    Duration age = 3h;
    QString workflow = "orders";
    int duplicates = 0;
};

/// A new, empty database on a real engine.
class Database {
public:
    explicit Database(Engine engine);

    Engine engine() const { return address.engine; }
    /// Statements are separated by a semicolon at the end of a line. These marks stand for each engine's own spelling:
    /// {id} an integer primary key that counts up, {key} indexable text, {time} a time with a zone, {ignore} and
    /// {or_nothing} around an insert that may lose, and {ago:3h} or {ago:-3h} a value for {time}.
    void run(const QString& sql) const;
    QString spell(const QString& sql) const;
    QList<Row> rows(const QString& sql) const { return must(connection->query(spell(sql))); }
    QString value(const QString& sql) const { return rows(sql).value(0).value(0).text; }
    qint64 count(const QString& from) const { return value("SELECT count(*) FROM " + from).toLongLong(); }
    QString text(const QString& value) const { return connection->dialect().text(value); }
    QString pick(const QString& sqlite, const QString& postgres, const QString& mysql) const;

    /// The table `ledger`, with most of what a ledger can have.
    void createLedger(bool uniqueKey = true) const;
    void add(const QList<TestRun>& runs) const;
    /// That many stuck claims, named k0, k1 and so on.
    void addStuck(int count) const;
    QString status(const QString& key) const
    {
        return value("SELECT status FROM ledger WHERE idempotency_key = " + text(key));
    }
    qint64 auditRows() const;
    /// A trigger that runs one statement. In it, {reject} fails the change.
    void addTrigger(const QString& event, const QString& condition, const QString& statement) const;
    /// Someone who may connect with the password "pass/w@rd", and has these privileges on `ledger`.
    Address addRole(const QString& privileges, bool seesForeignKeys = true) const;

    Definition definition(std::optional<ReleaseBy> releaseBy = ReleaseBy::Delete,
                          const QString& table = "ledger") const;
    std::unique_ptr<Store> open(std::optional<ReleaseBy> releaseBy = ReleaseBy::Delete,
                                const QString& table = "ledger") const;

    Address address;
    std::unique_ptr<Connection> connection;
};

class OnEachEngine : public testing::TestWithParam<Engine> {
protected:
    Database db{GetParam()};
};

QString engineName(Engine engine);
std::unique_ptr<Store> storeFor(const Definition& definition);
QStringList keysOf(const Runs& runs);
/// Plans, and applies with a reason.
RepairResult repairNow(Store& store, Action action, const Filter& filter);

} // namespace ledgerdesk

#define INSTANTIATE_ON(Suite, ...)                                                                                     \
    INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(__VA_ARGS__),                                                  \
                             [](const auto& test) { return engineName(test.param).toStdString(); })
#define INSTANTIATE_ON_EACH_ENGINE(Suite) INSTANTIATE_ON(Suite, Engine::Sqlite, Engine::Postgres, Engine::Mysql)
