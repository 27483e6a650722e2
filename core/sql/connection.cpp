#include "core/sql/connection.h"

#include "core/base/text.h"

#include <QScopedValueRollback>
#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

#include <atomic>
#include <mutex>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

// Qt's MySQL driver counts its instances in an unguarded global.
std::mutex registration;

template <class Part>
const Part& partFor(Engine engine, const Part& sqlite, const Part& postgres, const Part& mysql)
{
    return *std::array{&sqlite, &postgres, &mysql}.at(static_cast<size_t>(engine));
}

} // namespace

Cell Driver::cell(const QVariant& value) const
{
    return value.isNull() ? Cell() : Cell::ofText(value.toString());
}

Connection::Connection(Address address, Access access)
    : m_address(std::move(address)), m_access(access),
      m_driver(partFor(m_address.engine, sqliteDriver(), postgresDriver(), mysqlDriver())),
      m_dialect(partFor(m_address.engine, sqliteDialect(), postgresDialect(), mysqlDialect())),
      m_catalogue(partFor(m_address.engine, sqliteCatalogue(), postgresCatalogue(), mysqlCatalogue()))
{
    static std::atomic<int> made;
    m_name = QString("ledgerdesk-%1").arg(++made);
}

Connection::~Connection()
{
    close();
}

Result<Link> Connection::link()
{
    TRY(open());
    return m_link;
}

Result<> Connection::open()
{
    if (m_database)
        return {};
    if (m_inTransaction)
        return fail(Kind::Unreachable, tr("The connection to the database was lost."));
    {
        const std::scoped_lock lock(registration);
        if (!QSqlDatabase::isDriverAvailable(m_driver.plugin()))
            return fail(tr("Qt's %1 driver is not installed.").arg(m_driver.plugin()));
        m_database = std::make_unique<QSqlDatabase>(QSqlDatabase::addDatabase(m_driver.plugin(), m_name));
    }
    const QScopedValueRollback starting(m_starting, true);
    const auto connect = [&]() -> Result<> {
        m_database->setNumericalPrecisionPolicy(QSql::HighPrecision);
        TRY(m_driver.configure(*m_database, m_address));
        if (!m_database->open())
            return fail(m_driver.explain(m_database->lastError(), m_address));
        m_link = TRY(m_driver.start(*this, *m_database, m_access));
        return {};
    };
    Result<> connected = connect();
    if (!connected)
        close();
    return connected;
}

void Connection::close()
{
    if (!m_database)
        return;
    m_link = {};
    m_database->close();
    const std::scoped_lock lock(registration);
    m_database.reset();
    QSqlDatabase::removeDatabase(m_name);
}

Result<> Connection::runOnce(const QString& sql, bool forwardOnly, const Reader& read, bool& began)
{
    if (m_stop.stop_requested())
        return cancelled();
    TRY(open());
    if (const std::optional<qint64> longest = m_link.longestStatement; longest && sql.toUtf8().size() > *longest)
        return fail(Kind::Rejected, tr("That takes a statement of more than %1 bytes, which is the server's limit "
                                       "(max_allowed_packet).")
                                        .arg(formatCount(*longest)));
    Result<> result;
    {
        QSqlQuery query(*m_database);
        query.setForwardOnly(forwardOnly);
        // Its destructor waits for an interrupt under way, so that one cannot hit the next statement.
        const std::stop_callback interrupter(m_stop, [interrupt = m_link.interrupt] {
            if (interrupt)
                interrupt();
        });
        if (query.exec(sql)) {
            began = true;
            result = read(query);
        }
        // The end of the rows and an error look alike until this is asked.
        if (result && query.lastError().isValid())
            result = fail(m_driver.explain(query.lastError(), m_address));
    }
    if (!result && result.error().kind == Kind::Unreachable && !m_starting)
        close();
    return !result && m_stop.stop_requested() ? cancelled() : result;
}

Result<> Connection::run(const QString& sql, bool forwardOnly, const Reader& read)
{
    // A connection that died while idle fails its next statement. Reading again on a new one is harmless.
    const bool mayRetry = m_database && !m_starting && !m_inTransaction && m_access == Access::Read;
    bool began = false;
    Result<> result = runOnce(sql, forwardOnly, read, began);
    if (!result && mayRetry && !began && result.error().kind == Kind::Unreachable)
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
                   while (!query.isSelect() && query.nextResult()) {
                   }
                   const int width = query.record().count();
                   while (query.isSelect() && query.next()) {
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
        while (query.nextResult()) { // An error in a later statement shows only when its result is reached.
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

Result<> Connection::transaction(const std::function<Result<>()>& work)
{
    const bool wasOpen = m_database != nullptr;
    Result<qint64> begun = exec(m_driver.begin(m_access));
    if (!begun && wasOpen && begun.error().kind == Kind::Unreachable)
        begun = exec(m_driver.begin(m_access));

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
    return instantAt(TRY(query("SELECT " + m_dialect.nowMillis())).first().first().integer());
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
