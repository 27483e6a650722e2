#include "core/backends/sql/engine/qt_driver.h"

#include "core/base/secrets.h"
#include "core/base/text.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QSqlQuery>
#include <QSqlRecord>

#include <mutex>

namespace ledgerdesk {

namespace {

// Qt's MySQL driver counts its instances in an unguarded global.
std::mutex registration;

/// Not in Qt's global list, which at exit would close one that an abandoned thread is still opening.
class UnlistedDatabase : public QSqlDatabase {
public:
    explicit UnlistedDatabase(const QString& plugin) : QSqlDatabase(plugin) {}
};

class QtLink : public Link {
public:
    QtLink(const QtDriver& driver, Address address) : m_driver(driver), m_address(std::move(address)) {}

    ~QtLink() override
    {
        if (m_database)
            m_database->close();
        const std::scoped_lock lock(registration);
        m_database.reset();
    }

    Q_DISABLE_COPY_MOVE(QtLink)

    Result<> configure(const std::stop_token& stop)
    {
        if (const std::scoped_lock lock(registration); QSqlDatabase::isDriverAvailable(m_driver.plugin()))
            m_database.emplace(m_driver.plugin());
        if (!m_database)
            return fail(tr("Qt's %1 driver is not installed.").arg(m_driver.plugin()));
        m_database->setNumericalPrecisionPolicy(QSql::HighPrecision);
        TRY(m_driver.configure(*m_database, m_address));
        return m_address.ssh.isEmpty() ? Result<>() : m_driver.tunnel(*m_database, m_address, stop);
    }

    Result<> open() override { return m_driver.open(*m_database, m_address); }
    std::optional<int> socket() const override { return m_driver.socketOf(*m_database); }

    Result<ConnectionInfo> start(SqlSession& connection, Access access) override
    {
        return m_driver.start(connection, *m_database, access);
    }

    Result<qint64> run(const QString& sql, const RowTaker& rows, Watchdog* watchdog) override
    {
        QSqlQuery query(*m_database);
        query.setForwardOnly(true);
        Result<qint64> result;
        if (watched(watchdog, [&] { return query.exec(sql); }))
            result = read(query, rows, watchdog);
        else if (!query.lastError().isValid()) // Qt reports nothing where it finds the connection already broken.
            result = fail(Error::Kind::Unreachable, tr("The connection to the database was lost."));
        // The end of the rows and an error look alike until this is asked.
        if (result && query.lastError().isValid()) {
            const Error error = m_driver.explain(query.lastError(), m_address);
            result = fail(error.kind, maskSecrets(error.message)); // It may quote a row.
        }
        watched(watchdog, [&] {
            query.finish(); // Which reads whatever is left of the result.
            return true;
        });
        return result;
    }

private:
    // An error in a later statement shows only when its result is reached.
    Result<qint64> read(QSqlQuery& query, const RowTaker& rows, Watchdog* watchdog) const
    {
        const qint64 matched = query.numRowsAffected();
        do {
            if (!query.isSelect() || !rows.take)
                continue;
            const int width = query.record().count();
            while (watched(watchdog, [&] { return query.next(); })) {
                Row row;
                row.reserve(width);
                for (int i = 0; i < width; ++i)
                    row << m_driver.cell(query.value(i));
                TRY(rows.take(row));
            }
            if (rows.endOfRows && !query.lastError().isValid())
                rows.endOfRows();
        } while (!query.lastError().isValid() && watched(watchdog, [&] { return query.nextResult(); }));
        return matched;
    }

    const QtDriver& m_driver;
    Address m_address;
    std::optional<UnlistedDatabase> m_database;
};

} // namespace

Result<std::shared_ptr<Link>> QtDriver::linkTo(const Address& address, const std::stop_token& stop) const
{
    auto link = std::make_shared<QtLink>(*this, address);
    TRY(link->configure(stop));
    return link;
}

Result<> QtDriver::tunnel(QSqlDatabase& /*database*/, const Address& /*address*/, const std::stop_token& /*stop*/) const
{
    return {};
}

Result<> QtDriver::open(QSqlDatabase& database, const Address& address) const
{
    return database.open() ? Result<>() : fail(explain(database.lastError(), address));
}

Cell QtDriver::cell(const QVariant& value) const
{
    return value.isNull() ? Cell() : Cell::ofText(value.toString());
}

} // namespace ledgerdesk
