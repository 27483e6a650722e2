#include "core/backends/sql/copies/copy_driver.h"

#include "core/backends/sql/copies/data_tables.h"
#include "core/backends/sql/copies/sheet.h"
#include "core/backends/sql/engine/qt_driver.h"
#include "core/backends/sql/sqlite/sqlite.h"
#include "core/base/text.h"

#include <QSqlDatabase>

#include <mutex>

namespace ledgerdesk {

namespace {

struct Source {
    Address address;
    std::mutex mutex; ///< Held while it is read.
    std::shared_ptr<const Copy> copy;
};

/// Only the last few are remembered, so that the others' memory goes with their connections.
std::shared_ptr<Source> sourceAt(const Address& address)
{
    constexpr qsizetype mostKept = 4;
    static std::mutex mutex;
    static QList<std::shared_ptr<Source>> sources;
    const std::scoped_lock lock(mutex);
    const auto known = std::ranges::find(sources, address, &Source::address);
    sources.prepend(known == sources.end() ? std::make_shared<Source>(address)
                                           : sources.takeAt(known - sources.begin()));
    sources = sources.mid(0, mostKept);
    return sources.first();
}

Result<std::shared_ptr<const Copy>> copyOf(const Address& address, const std::stop_token& stop)
{
    const std::shared_ptr<Source> source = sourceAt(address);
    const std::scoped_lock lock(source->mutex);
    if (!source->copy || source->copy->isOutdated()) {
        source->copy.reset();
        auto copy = std::make_shared<Copy>();
        TRY(address.isFile() ? copySheet(address, *copy, stop) : copyDataTables(address, *copy, stop));
        TRY(copy->finish());
        source->copy = copy;
    }
    return source->copy;
}

class CopyDriver : public QtDriver {
public:
    QString plugin() const override { return sqliteDriver().plugin(); }

    Result<> configure(QSqlDatabase& database, const Address& /*address*/) const override
    {
        return sqliteDriver().configure(database, {.database = inMemory});
    }

    Result<ConnectionInfo> start(SqlSession& connection, QSqlDatabase& database, Access access) const override
    {
        const Address& address = connection.address();
        if (access == Access::Write)
            return fail(Error::Kind::Refused, tr("%1 can only be read.").arg(address.text()));
        const std::shared_ptr<const Copy> copy = TRY(copyOf(address, connection.stop()));
        database.setDatabaseName(copy->uri());
        TRY(open(database, address));
        ConnectionInfo info = TRY(sqliteDriver().start(connection, database, access));
        info.encrypted = address.tls;
        info.readersOverlap = true;
        info.isOutdated = copy->isOutdated;
        info.stoppedClock = copy->stoppedClock;
        return info;
    }

    Error explain(const QSqlError& error, const Address& address) const override
    {
        return sqliteDriver().explain(error, address);
    }

    QString begin(Access access, Locks locks) const override { return sqliteDriver().begin(access, locks); }
    Cell cell(const QVariant& value) const override { return sqliteDriver().cell(value); }
};

} // namespace

const Driver& copyDriver()
{
    static const CopyDriver driver;
    return driver;
}

} // namespace ledgerdesk
