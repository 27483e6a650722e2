#include "core/backends/sql/connection.h"

#include "core/backends/sql/copies/copy_driver.h"
#include "core/backends/sql/mysql/mysql.h"
#include "core/backends/sql/postgres/postgres.h"
#include "core/backends/sql/sqlite/sqlite.h"
#include "core/base/detached.h"
#include "core/base/text.h"
#include "core/connect/tunnel.h"

#include <QScopeGuard>
#include <QScopedValueRollback>

#include <mutex>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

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

/// Or else it is read in this process, where no statement costs a round trip.
bool isServer(const Address& address)
{
    return !address.isFile() && !address.isCopied();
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

Connection::Connection(Address address, Access access, SessionUse use)
    : m_address(std::move(address)), m_access(access), m_use(isServer(m_address) ? use : SessionUse::Own),
      m_driver(engineOf(m_address).driver), m_dialect(engineOf(m_address).dialect),
      m_catalogue(engineOf(m_address).catalogue)
{
}

Connection::~Connection()
{
    close();
}

Result<ConnectionInfo> Connection::info()
{
    TRY(open());
    ConnectionInfo info = m_open.info;
    handBack();
    return info;
}

LinkUse Connection::use() const
{
    return {m_address, m_driver.sharesSessions() ? Access::Read : m_access};
}

Result<> Connection::open()
{
    m_wasIdle = true;
    if (m_open.link)
        return {};
    if (m_inTransaction && m_begin.isEmpty())
        return fail(Kind::Unreachable, tr("The connection to the database was lost."));
    if (std::optional<OpenLink> spare = m_use == SessionUse::Borrowed ? takeSpareLink(use()) : std::nullopt) {
        adopt(*std::move(spare));
        return {};
    }
    const QScopedValueRollback starting(m_starting, true);
    Result<> connected = connect();
    if (!connected)
        close();
    m_wasIdle = false;
    return connected;
}

void Connection::adopt(OpenLink link)
{
    if (link.clock && (!m_clock || link.clock->readAt > m_clock->readAt))
        m_clock = link.clock;
    m_open = std::move(link);
    if (const std::optional<int> socket = m_open.link->socket())
        m_watchdog =
            std::make_unique<Watchdog>(*socket, patienceWith(m_address), std::bind_front(&Connection::isAtWork, this));
}

void Connection::handBack()
{
    if (m_use == SessionUse::Own || !m_open.link || m_inTransaction || m_starting || m_running || !areSpareLinksKept())
        return;
    const bool hasHungUp = m_watchdog && m_watchdog->hasHungUp();
    m_watchdog.reset();
    m_open.clock = m_clock;
    if (OpenLink link = std::exchange(m_open, {}); !hasHungUp)
        offerSpareLink(use(), std::move(link));
}

Result<> Connection::connect()
{
    const std::shared_ptr<Link> link = TRY(m_driver.linkTo(m_address, m_stop));
    const auto opened = std::make_shared<Result<>>();
    const auto opening = [opened, link] { *opened = link->open(); };
    // Qt sends statements of its own as it opens, for which no time-out of the client library holds.
    const Duration longest =
        connectTimeoutOf(m_address) * (m_address.host.count(',') + 1) + patienceWith(m_address) / 2;
    if (!isServer(m_address))
        opening();
    else if (!endsWithin(longest, opening, m_stop))
        return m_stop.stop_requested() ? cancelled() : wentSilent(m_address);
    if (!*opened)
        return fail(withTunnelTrouble(opened->error(), m_address.ssh));

    adopt({link});
    ConnectionInfo started = TRY(link->start(*this, m_access));
    if (!started.interruptSql.isEmpty()) // If it fails the statement runs to its end, and its result is dropped.
        started.interrupt = [address = m_address, sql = started.interruptSql] {
            (void)Connection(address, Access::Read).exec(sql);
        };
    const std::scoped_lock lock(m_infoChanging);
    m_open.info = std::move(started);
    return {};
}

bool Connection::isAtWork(const std::stop_token& stop)
{
    std::unique_lock lock(m_infoChanging);
    const QString question = m_open.info.isAtWork;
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
    if (!m_open.info.interrupt)
        return;
    if (!m_watchdog)
        return m_open.info.interrupt();
    if (!endsWithin(5s, m_open.info.interrupt)) // It might yet arrive, and stop some other statement.
        m_watchdog->hangUp();
}

void Connection::close()
{
    m_watchdog.reset();
    m_open = {};
}

Result<qint64> Connection::runOnce(const QString& sql, const RowTaker& rows)
{
    if (m_stop.stop_requested())
        return cancelled();
    if (!m_inTransaction && !m_running && m_open.info.isOutdated && m_open.info.isOutdated())
        close();
    TRY(open());
    if (const std::optional<qint64> longest = m_open.info.longestStatement;
        longest && sql.size() * 3 > *longest && sql.toUtf8().size() > *longest)
        return fail(
            Kind::Rejected,
            tr("That takes a statement of more than %1 bytes, which is the limit (on MySQL, max_allowed_packet).")
                .arg(formatCount(*longest)));

    Result<qint64> result;
    {
        const QScopedValueRollback running(m_running, true);
        // Its destructor waits for an interrupt under way, so that one cannot hit the next statement.
        const std::stop_callback interrupter(m_stop, [this] { interrupt(); });
        const QString begin = m_starting ? QString() : std::exchange(m_begin, {});
        const std::shared_ptr<Link> link = m_open.link;
        result = link->run(m_open.info.tag + begin + sql, rows, m_watchdog.get());
    }
    m_wentSilent = m_watchdog && m_watchdog->hasHungUp();
    if (m_wentSilent)
        result = wentSilent(m_address);
    else if (m_open.info.wasOverwritten && m_open.info.wasOverwritten())
        result = fail(Kind::Busy, tr("%1 was written while it was being read. Try again.").arg(m_address.database));
    if (!result && result.error().kind == Kind::Unreachable && !m_starting) {
        close();
        dropSpareLinks(m_address);
    }
    return !result && m_stop.stop_requested() ? cancelled() : result;
}

Result<qint64> Connection::run(const QString& sql, const RowTaker& rows)
{
    // A connection that died while idle fails its next statement. It is harmless to repeat one that only reads, or
    // that begins a transaction.
    const QString begin = m_begin;
    const bool isHarmless = !m_starting && (m_inTransaction ? !begin.isEmpty() : m_access == Access::Read);
    bool began = false;
    RowTaker taker = rows;
    if (rows.take)
        taker.take = [&](Row& row) -> Result<> {
            began = true;
            TRY(rows.take(row));
            return m_stop.stop_requested() ? Result<>(cancelled()) : Result<>();
        };
    if (rows.endOfRows)
        taker.endOfRows = [&] {
            began = true;
            rows.endOfRows();
        };
    Result<qint64> result = runOnce(sql, taker);
    if (!result && isHarmless && m_wasIdle && !began && !m_wentSilent && result.error().kind == Kind::Unreachable) {
        m_begin = begin;
        result = runOnce(sql, taker);
    }
    handBack();
    return result;
}

Result<> Connection::each(const QString& sql, bool bounded, const std::function<Result<>(Row&)>& take)
{
    if (const auto answer = m_answers.constFind(sql); answer != m_answers.cend()) {
        for (Row row : *answer)
            TRY(take(row));
        return {};
    }
    if (m_wanted) {
        *m_wanted << sql;
        return cancelled();
    }
    const bool bare = m_inTransaction || m_starting;
    if (!bare && !bounded)
        return transaction([&] { return each(sql, bounded, take); });
    const bool commits = std::exchange(m_endsWithNext, false);
    TRY(run(bare ? sql + (commits ? "; COMMIT" : "") : m_driver.readOnly(sql), {.take = take, .isBounded = bounded}));
    m_inTransaction = m_inTransaction && !commits;
    return {};
}

void Connection::endSnapshotWithNext()
{
    m_endsWithNext = m_inTransaction && m_access == Access::Read && isServer(m_address);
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

Result<> Connection::ask(const QStringList& queries, QList<QList<Row>>& answers)
{
    QList<Row> rows;
    const auto take = [&](Row& row) {
        rows << std::move(row);
        return Result<>();
    };
    const QString sql = queries.join("; ");
    TRY(run(m_inTransaction ? sql : m_driver.readOnly(sql), {take, [&] { answers << std::exchange(rows, {}); }}));
    return answers.size() == queries.size() ? Result<>()
                                            : fail(Kind::Unreachable, tr("The connection to the database was lost."));
}

Result<QList<QList<Row>>> Connection::queryAll(const QStringList& queries)
{
    QList<QList<Row>> answers;
    const bool areKnown = std::ranges::all_of(queries, [&](const QString& sql) { return m_answers.contains(sql); });
    if (m_wanted && !areKnown) {
        *m_wanted << queries;
        return cancelled();
    }
    if (areKnown || !isServer(m_address)) {
        for (const QString& sql : queries)
            answers << TRY(query(sql));
    } else {
        TRY(ask(queries, answers));
    }
    return answers;
}

Result<std::shared_ptr<void>> Connection::readAhead(const QList<std::function<void()>>& reads)
{
    std::shared_ptr<void> forgetting(nullptr, [this](void*) { m_answers.clear(); });
    if (!isServer(m_address))
        return forgetting;
    m_wanted.emplace();
    for (const std::function<void()>& read : reads)
        read();
    QStringList wanted = *std::exchange(m_wanted, std::nullopt);
    wanted.removeDuplicates();
    if (wanted.isEmpty())
        return forgetting;
    wanted << "SELECT " + m_dialect.nowMillis(); // Which comes free.

    // What is not answered is asked again in its turn, and fails where that can be dealt with.
    QList<QList<Row>> answers;
    if (const Result<> asked = ask(wanted, answers); !asked && asked.error().endsAllWork())
        return fail(asked.error());
    if (answers.size() == wanted.size())
        m_clock = ClockReading{instantAt(answers.takeLast().first().first().integer())};
    for (const auto& [sql, rows] : std::views::zip(wanted, answers))
        m_answers[sql] = rows;
    return forgetting;
}

Result<qint64> Connection::exec(const QString& sql)
{
    if (!m_starting && !m_begin.isEmpty()) // By itself, since the count of rows is that of the first statement.
        TRY(run("SELECT 1", {}));
    return run(sql, {});
}

Result<> Connection::execAll(const QStringList& statements)
{
    for (const QString& statement : statements)
        TRY(exec(statement));
    return {};
}

Result<> Connection::commit()
{
    if (!m_inTransaction || !m_begin.isEmpty() ||
        (m_access == Access::Read && m_open.link && m_open.link->sendOff("COMMIT")))
        return {};
    Result<qint64> committed = exec("COMMIT");
    if (!committed && m_access == Access::Write && committed.error().kind == Kind::Unreachable)
        committed.error().kind = Kind::CommitUnknown;
    TRY(committed);
    return {};
}

Result<> Connection::transaction(const std::function<Result<>()>& work, Locks locks)
{
    const auto ending = qScopeGuard([this] {
        m_begin.clear();
        m_endsWithNext = false;
        handBack();
    });
    Result<> result;
    if (isServer(m_address))
        m_begin = m_driver.begin(m_access, locks) + "; ";
    else
        result = exec(m_driver.begin(m_access, locks)).transform([](qint64) {});
    const QScopedValueRollback inside(m_inTransaction, true);
    result = result.and_then(work);

    const QScopedValueRollback unstoppable(m_stop, std::stop_token());
    result = result.and_then([this] { return commit(); });
    // If even this fails, closing is the sure way to leave nothing open.
    if (!result && m_open.link && m_begin.isEmpty() && !exec("ROLLBACK"))
        close();
    return result;
}

Result<Instant> Connection::now()
{
    const Instant time = instantAt(TRY(query("SELECT " + m_dialect.nowMillis())).first().first().integer());
    if (m_open.info.stoppedClock)
        return *m_open.info.stoppedClock;
    m_clock = ClockReading{time};
    return time;
}

Result<Instant> Connection::recentClock()
{
    if (!m_clock && m_use == SessionUse::Borrowed) // A spare link may know it.
        TRY(info());
    if (!m_clock)
        return now();
    const auto since = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - m_clock->readAt);
    return since < 5s ? m_clock->time + since : now();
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
