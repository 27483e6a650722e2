#include "core/backends/sql/engine/qt_driver.h"
#include "core/backends/sql/sqlite/gathering.h"
#include "core/backends/sql/sqlite/side_files.h"
#include "core/backends/sql/sqlite/sqlite.h"
#include "core/base/text.h"
#include "core/model/verdict.h"

#include <QFileInfo>
#include <QLocale>
#include <QSqlDatabase>
#include <QSqlDriver>
#include <QSqlError>
#include <QUrl>

#include <mutex>
#include <sqlite3.h>
#include <thread>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

/// SQLite runs inside the program, and loads a value whole even to measure it.
constexpr int longestValueInBytes = 256'000'000;

sqlite3* nativeOf(const QSqlDatabase& database)
{
    return *static_cast<sqlite3* const*>(database.driver()->handle().constData());
}

QString uriOf(const Address& address, const char* query)
{
    return "file:" + QString::fromLatin1(QUrl::toPercentEncoding(address.database, "/")) + '?' + query;
}

class SqliteDriver : public QtDriver {
public:
    QString plugin() const override { return "QSQLITE"; }

    Result<> configure(QSqlDatabase& database, const Address& address) const override
    {
        const QFileInfo file(address.database);
        const bool isInMemory = address.database == inMemory;
        if (!isInMemory && !file.exists())
            return fail(tr("There is no file at %1.").arg(address.database));
        if (file.isDir())
            return fail(tr("%1 is a folder, not a database.").arg(address.database));
        static std::once_flag prepared;
        std::call_once(prepared, [] {
            sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); // Counting takes a lock that two readers would fight over.
            guardSideFiles();
        });
        // Readers use mode=rw too, held to reading by query_only: with mode=ro they could not get past the journal of a
        // writer that crashed, and would leave -wal and -shm files behind. Neither mode creates the file.
        database.setDatabaseName(uriOf(address, isInMemory ? "mode=memory" : "mode=rw"));
        database.setConnectOptions("QSQLITE_OPEN_URI;QSQLITE_BUSY_TIMEOUT=3000");
        return {};
    }

    Result<ConnectionInfo> start(SqlSession& connection, QSqlDatabase& database, Access access) const override
    {
        const Address& address = connection.address();
        ConnectionInfo info{.longestStatement = longestValueInBytes};
        Result<> readable = prepare(connection, access, info);
        // Where we may not make the side files, the database is read without them until a worker has.
        constexpr int attempts = 5;
        for (int attempt = 0;
             attempt < attempts && !readable && readable.error().kind == Kind::Denied && access == Access::Read;
             ++attempt) {
            std::this_thread::sleep_for(attempt * 50ms);
            const bool alone = lacksSideFiles(address.database);
            database.setDatabaseName(uriOf(address, alone ? "immutable=1&mode=ro" : "mode=rw"));
            TRY(open(database, address));
            info = {};
            if (!alone)
                readable = prepare(connection, access, info);
            else if (watchImmutable(nativeOf(database), address.database, info))
                readable = {};
        }
        TRY(readable);
        sqlite3_limit(nativeOf(database), SQLITE_LIMIT_LENGTH, longestValueInBytes);
        addGathering(nativeOf(database));
        info.interrupt = [native = nativeOf(database)] { sqlite3_interrupt(native); };
        return info;
    }

    Error explain(const QSqlError& error, const Address& address) const override
    {
        const QString& path = address.database;
        const QString said = error.databaseText().isEmpty() ? error.driverText() : error.databaseText();
        switch (error.nativeErrorCode().toInt() & 0xff) {
        case SQLITE_BUSY:
        case SQLITE_LOCKED:
            return {Kind::Busy, tr("Another program has kept %1 locked. Try again in a moment.").arg(path)};
        case SQLITE_READONLY: return {Kind::Denied, tr("%1 or its folder is read-only for this user.").arg(path)};
        case SQLITE_CORRUPT: return {Kind::Failed, tr("%1 is damaged: %2.").arg(path, said)};
        case SQLITE_FULL: return {Kind::Failed, tr("The disk that holds %1 is full.").arg(path)};
        case SQLITE_IOERR:
            return {
                Kind::Failed,
                tr("%1 cannot be read or written. Its disk, or the one for temporary files, may be full.").arg(path)};
        case SQLITE_CANTOPEN:
            return {Kind::Denied,
                    tr("Cannot open %1. Check its permissions and its folder's, or run ledgerdesk as its owner.")
                        .arg(path)};
        case SQLITE_TOOBIG:
            return {Kind::Failed, tr("%1 holds a value of more than %2 bytes, which is too long to load.")
                                      .arg(path, formatCount(longestValueInBytes))};
        case SQLITE_CONSTRAINT: return {Kind::Rejected, tr("SQLite says: %1.").arg(said)};
        case SQLITE_NOTADB: return {Kind::Failed, tr("%1 is not a SQLite database.").arg(path)};
        default:
            return {said.startsWith("no such table") ? Kind::Missing : Kind::Failed, tr("SQLite says: %1.").arg(said)};
        }
    }

    QString begin(Access access, Locks /*locks*/) const override
    {
        return access == Access::Read ? "BEGIN" : "BEGIN IMMEDIATE";
    }

    Cell cell(const QVariant& value) const override
    {
        if (value.isNull())
            return {};
        switch (value.typeId()) {
        case QMetaType::QString: return Cell::ofText(value.toString());
        case QMetaType::QByteArray: return {Cell::Kind::Bytes, QString::fromLatin1(value.toByteArray().toHex())};
        case QMetaType::Double: return {Cell::Kind::Number, realText(value.toDouble())};
        default: return Cell::ofInteger(value.toLongLong());
        }
    }

private:
    static Result<> prepare(SqlSession& connection, Access access, ConnectionInfo& info)
    {
        TRY(connection.exec(access == Access::Read ? "PRAGMA query_only = ON" : "PRAGMA foreign_keys = ON"));
        TRY(connection.query("SELECT count(*) FROM sqlite_master"));
        // Readers in one process share one file lock, so overlapping ones would never let a rollback-mode writer in.
        info.readersOverlap = TRY(connection.query("PRAGMA journal_mode")).value(0).value(0).text == "wal";
        return {};
    }
    /// Always with a point or an exponent, so that it is written back as a real.
    static QString realText(double real)
    {
        if (std::isinf(real))
            return real > 0 ? "9e999" : "-9e999";
        const QString text = QString::number(real, 'g', QLocale::FloatingPointShortest);
        return text.contains('.') || text.contains('e') ? text : text + ".0";
    }
};

} // namespace

const QtDriver& sqliteDriver()
{
    static const SqliteDriver driver;
    return driver;
}

} // namespace ledgerdesk
