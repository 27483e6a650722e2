#include "core/backends/sql/connection.h"

#include "core/backends/sql/copies/copy_driver.h"
#include "core/backends/sql/mysql/mysql.h"
#include "core/backends/sql/postgres/postgres.h"
#include "core/backends/sql/sqlite/sqlite.h"
#include "core/base/detached.h"
#include "core/base/secrets.h"
#include "core/base/text.h"
#include "core/connect/tunnel.h"

#include <QScopedValueRollback>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

#include <mutex>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

// Qt's MySQL driver counts its instances in an unguarded global.
std::mutex registration;

/// Not in Qt's global list, which at exit would close one that an abandoned thread is still opening.
class UnlistedDatabase : public QSqlDatabase {
public:
    explicit UnlistedDatabase(const QString& plugin) : QSqlDatabase(plugin) {}
};

std::shared_ptr<QSqlDatabase> newDatabase(const QString& plugin)
{
    const std::scoped_lock lock(registration);
    if (!QSqlDatabase::isDriverAvailable(plugin))
        return nullptr;
    return {new UnlistedDatabase(plugin), [](UnlistedDatabase* database) {
                database->close();
                const std::scoped_lock deleting(registration);
                delete database;
            }};
}

struct SqlEngine {
    Engine engine;
    const Driver& driver;
    const Dialect& dialect;
    const Catalogue& catalogue;
};

const SqlEngine& engineOf(const Address& address)
{
    static const std::array engines{
        SqlEngine{Engine::Sqlite, sqliteDriver(), sqliteDialect(), sqliteCatalogue()},
        SqlEngine{Engine::Postgres, postgresDriver(), postgresDialect(), postgresCatalogue()},
        SqlEngine{Engine::Mysql, mysqlDriver(), mysqlDialect(), mysqlCatalogue()},
        SqlEngine{Engine::Csv, copyDriver(), sqliteDialect(), sqliteCatalogue()},
        SqlEngine{Engine::N8nApi, copyDriver(), sqliteDialect(), sqliteCatalogue()},
    };
    return engines.at(std::ranges::find(engines, address.engine, &SqlEngine::engine) - engines.begin());
}

std::chrono::seconds connectTimeoutOf(const Address& address)
{
    const int seconds = address.options.value("connect_timeout", qEnvironmentVariable("PGCONNECT_TIMEOUT")).toInt();
    return seconds > 0 ? std::chrono::seconds(seconds) : 10s;
}

/// How long a link may be silent before the server is asked about it.
Duration patienceWith(const Address& address)
{
    return std::min<Duration>(connectTimeoutOf(address) * 2, 20s);
}

std::unexpected<Error> wentSilent(const Address& address)
{
    return fail(Kind::Unreachable, tr("The connection to %1 went silent, so ledgerdesk hung up. Check the network, and "
                                      "any tunnel or proxy on the way.")
                                       .arg(address.text()));
}

} // namespace

Connection::Connection(Address address, Access access)
    : m_address(std::move(address)), m_access(access), m_driver(engineOf(m_address).driver),
      m_dialect(engineOf(m_address).dialect), m_catalogue(engineOf(m_address).catalogue)
{
}

Connection::~Connection()
{
    close();
}

Result<ConnectionInfo> Connection::info()
{
    TRY(open());
    return m_info;
}

Result<> Connection::open()
{
    if (m_database)
        return {};
    if (m_inTransaction)
        return fail(Kind::Unreachable, tr("The connection to the database was lost."));
    const QScopedValueRollback starting(m_starting, true);
    Result<> connected = connect();
    if (!connected)
        close();
    return connected;
}

Result<> Connection::connect()
{
    const std::shared_ptr<QSqlDatabase> database = newDatabase(m_driver.plugin());
    if (!database)
        return fail(tr("Qt's %1 driver is not installed.").arg(m_driver.plugin()));
    database->setNumericalPrecisionPolicy(QSql::HighPrecision);
    TRY(m_driver.configure(*database, m_address));
    if (!m_address.ssh.isEmpty())
        TRY(m_driver.tunnel(*database, m_address, m_stop));
    const auto opened = std::make_shared<Result<>>();
    const auto opening = [opened, database, &driver = m_driver, address = m_address] {
        *opened = driver.open(*database, address);
    };
    // Qt sends statements of its own as it opens, for which no time-out of the client library holds.
    const Duration longest =
        connectTimeoutOf(m_address) * (m_address.host.count(',') + 1) + patienceWith(m_address) / 2;
    if (m_address.isFile() || m_address.isCopied())
        opening();
    else if (!endsWithin(longest, opening, m_stop))
        return m_stop.stop_requested() ? cancelled() : wentSilent(m_address);
    if (!*opened)
        return fail(withTunnelTrouble(opened->error(), m_address.ssh));
    m_database = database;
    if (const std::optional<int> socket = m_driver.socketOf(*database))
        m_watchdog =
            std::make_unique<Watchdog>(*socket, patienceWith(m_address), std::bind_front(&Connection::isAtWork, this));
    ConnectionInfo started = TRY(m_driver.start(*this, *database, m_access));
    if (!started.interruptSql.isEmpty()) // If it fails the statement runs to its end, and its result is dropped.
        started.interrupt = [address = m_address, sql = started.interruptSql] {
            (void)Connection(address, Access::Read).exec(sql);
        };
    const std::scoped_lock lock(m_infoChanging);
    m_info = std::move(started);
    return {};
}

bool Connection::isAtWork(const std::stop_token& stop)
{
    std::unique_lock lock(m_infoChanging);
    const QString question = m_info.isAtWork;
    lock.unlock();
    if (question.isEmpty() || m_asksNoOther)
        return false;
    Address address = m_address;
    address.options["connect_timeout"] = QString::number(std::min(connectTimeoutOf(address), 5s).count());
    Connection other(address, Access::Read);
    other.setStop(stop);
    other.m_asksNoOther = true;
    // A server that refuses another connection is alive, and all that can be done is to wait.
    const Result<QList<Row>> rows = other.query(question);
    return rows ? !rows->isEmpty() : rows.error().kind != Kind::Unreachable;
}

void Connection::interrupt()
{
    if (!m_info.interrupt)
        return;
    if (!m_watchdog)
        return m_info.interrupt();
    if (!endsWithin(5s, m_info.interrupt)) // It might yet arrive, and stop some other statement.
        m_watchdog->hangUp();
}

void Connection::close()
{
    m_watchdog.reset();
    m_info = {};
    m_database.reset();
}

Result<> Connection::runOnce(const QString& sql, bool forwardOnly, const ReadResult& read, bool& began)
{
    if (m_stop.stop_requested())
        return cancelled();
    if (!m_inTransaction && !m_running && m_info.isOutdated && m_info.isOutdated())
        close();
    TRY(open());
    if (const std::optional<qint64> longest = m_info.longestStatement;
        longest && sql.size() * 3 > *longest && sql.toUtf8().size() > *longest)
        return fail(
            Kind::Rejected,
            tr("That takes a statement of more than %1 bytes, which is the limit (on MySQL, max_allowed_packet).")
                .arg(formatCount(*longest)));
    Result<> result;
    {
        const QScopedValueRollback running(m_running, true);
        QSqlQuery query(*m_database);
        query.setForwardOnly(forwardOnly);
        // Its destructor waits for an interrupt under way, so that one cannot hit the next statement.
        const std::stop_callback interrupter(m_stop, [this] { interrupt(); });
        if (watched([&] { return query.exec(m_info.tag + sql); })) {
            began = true;
            result = read(query);
        } else if (!query.lastError().isValid()) { // Qt reports nothing where it finds the connection already broken.
            result = fail(Kind::Unreachable, tr("The connection to the database was lost."));
        }
        // The end of the rows and an error look alike until this is asked.
        if (result && query.lastError().isValid()) {
            const Error error = m_driver.explain(query.lastError(), m_address);
            result = fail(error.kind, maskSecrets(error.message)); // It may quote a row.
        }
        watched([&] {
            query.finish();
            return true;
        }); // Which reads whatever is left of the result.
    }
    m_wentSilent = m_watchdog && m_watchdog->hasHungUp();
    if (m_wentSilent)
        result = wentSilent(m_address);
    else if (m_info.wasOverwritten && m_info.wasOverwritten())
        result = fail(Kind::Busy, tr("%1 was written while it was being read. Try again.").arg(m_address.database));
    if (!result && result.error().kind == Kind::Unreachable && !m_starting)
        close();
    return !result && m_stop.stop_requested() ? cancelled() : result;
}

Result<> Connection::run(const QString& sql, bool forwardOnly, const ReadResult& read)
{
    // A connection that died while idle fails its next statement. Reading again on a new one is harmless.
    const bool mayRetry = m_database && !m_starting && !m_inTransaction && m_access == Access::Read;
    bool began = false;
    Result<> result = runOnce(sql, forwardOnly, read, began);
    if (!result && mayRetry && !began && !m_wentSilent && result.error().kind == Kind::Unreachable)
        return runOnce(sql, forwardOnly, read, began);
    return result;
}

Result<> Connection::each(const QString& sql, bool bounded, const std::function<Result<>(Row&)>& take)
{
    const bool bare = m_inTransaction || m_starting;
    if (!bare && !bounded)
        return transaction([&] { return each(sql, bounded, take); });
    return run(bare ? sql : m_driver.readOnly(sql), !bounded || m_driver.prefersForwardOnly(),
               [&](QSqlQuery& query) -> Result<> {
                   while (!query.isSelect() && watched([&] { return query.nextResult(); })) {
                   }
                   const int width = query.record().count();
                   while (query.isSelect() && watched([&] { return query.next(); })) {
                       Row row;
                       row.reserve(width);
                       for (int i = 0; i < width; ++i)
                           row << m_driver.cell(query.value(i));
                       TRY(take(row));
                       if (m_stop.stop_requested())
                           return cancelled();
                   }
                   return {};
               });
}

Result<QList<Row>> Connection::query(const QString& sql)
{
    QList<Row> rows;
    TRY(each(sql, true, [&](Row& row) {
        rows << std::move(row);
        return Result<>();
    }));
    return rows;
}

Result<qint64> Connection::exec(const QString& sql)
{
    qint64 matched = 0;
    TRY(run(sql, m_driver.prefersForwardOnly(), [&](QSqlQuery& query) {
        matched = query.numRowsAffected();
        // An error in a later statement shows only when its result is reached.
        while (watched([&] { return query.nextResult(); })) {
        }
        return Result<>();
    }));
    return matched;
}

Result<> Connection::execAll(const QStringList& statements)
{
    for (const QString& statement : statements)
        TRY(exec(statement));
    return {};
}

Result<> Connection::transaction(const std::function<Result<>()>& work, Locks locks)
{
    const bool wasOpen = m_database != nullptr;
    Result<qint64> begun = exec(m_driver.begin(m_access, locks));
    if (!begun && wasOpen && !m_wentSilent && begun.error().kind == Kind::Unreachable)
        begun = exec(m_driver.begin(m_access, locks));

    const QScopedValueRollback inside(m_inTransaction, true);
    Result<> result = begun ? work() : fail(begun.error());
    const QScopedValueRollback unstoppable(m_stop, std::stop_token());
    if (result) {
        const Result<qint64> committed = exec("COMMIT");
        if (committed)
            return {};
        result = fail(committed.error());
        if (m_access == Access::Write && result.error().kind == Kind::Unreachable)
            result.error().kind = Kind::CommitUnknown;
    }
    // If even this fails, closing is the sure way to leave nothing open.
    if (m_database && !exec("ROLLBACK"))
        close();
    return result;
}

Result<Instant> Connection::now()
{
    const Instant time = instantAt(TRY(query("SELECT " + m_dialect.nowMillis())).first().first().integer());
    return m_info.stoppedClock.value_or(time);
}

Result<qint64> Connection::insertAll(const QString& insert, const QList<QStringList>& rows)
{
    constexpr qsizetype longestStatement = 500'000; // Well inside what a server takes in one packet.
    qint64 inserted = 0;
    for (qsizetype next = 0; next < rows.size();) {
        QString values;
        for (; next < rows.size() && values.size() < longestStatement; ++next)
            values += (values.isEmpty() ? "(" : ", (") + rows[next].join(", ") + ')';
        inserted += TRY(exec(insert + " VALUES " + values));
    }
    return inserted;
}

} // namespace ledgerdesk
