#include "core/base/text.h"
#include "core/sql/connection.h"

#include <QFileInfo>
#include <QLocale>
#include <QSqlDatabase>
#include <QSqlDriver>
#include <QSqlError>
#include <QUrl>

#ifdef LEDGERDESK_SYSTEM_SQLITE
#include <sqlite3.h>
#endif

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

enum Code {
    Busy = 5,
    Locked = 6,
    ReadOnly = 8,
    Corrupt = 11,
    Full = 13,
    CannotOpen = 14,
    Constraint = 19,
    NotADatabase = 26
};

class SqliteDriver : public Driver {
public:
    QString plugin() const override { return "QSQLITE"; }

    Result<> configure(QSqlDatabase& database, const Address& address) const override
    {
        const QFileInfo file(address.database);
        if (!file.exists())
            return fail(tr("There is no file at %1.").arg(address.database));
        if (file.isDir())
            return fail(tr("%1 is a folder, not a database.").arg(address.database));
#ifdef LEDGERDESK_SYSTEM_SQLITE
        // Counting its memory takes a lock that two readers would fight over.
        [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
#endif
        // Readers use mode=rw too, held to reading by query_only: with mode=ro they could not get past the journal of a
        // writer that crashed, and would leave -wal and -shm files behind. Neither mode creates the file.
        database.setDatabaseName("file:" + QString::fromLatin1(QUrl::toPercentEncoding(address.database, "/")) +
                                 "?mode=rw");
        database.setConnectOptions("QSQLITE_OPEN_URI;QSQLITE_BUSY_TIMEOUT=3000");
        return {};
    }

    Result<Link> start(Connection& connection, [[maybe_unused]] const QSqlDatabase& database,
                       Access access) const override
    {
        TRY(connection.exec(access == Access::Read ? "PRAGMA query_only = ON" : "PRAGMA foreign_keys = ON"));
        TRY(connection.query("SELECT count(*) FROM sqlite_master"));
        Link link;
        // Readers in one process share one file lock, so overlapping ones would never let a rollback-mode writer in.
        link.readersOverlap = TRY(connection.query("PRAGMA journal_mode")).value(0).value(0).text == "wal";
#ifdef LEDGERDESK_SYSTEM_SQLITE
        const QVariant handle = database.driver()->handle();
        link.interrupt = [native = *static_cast<sqlite3* const*>(handle.constData())] { sqlite3_interrupt(native); };
#endif
        return link;
    }

    Error explain(const QSqlError& error, const Address& address) const override
    {
        const QString& path = address.database;
        const QString said = error.databaseText().isEmpty() ? error.driverText() : error.databaseText();
        switch (error.nativeErrorCode().toInt() & 0xff) {
        case Busy:
        case Locked: return {Kind::Busy, tr("Another program has kept %1 locked. Try again in a moment.").arg(path)};
        case ReadOnly: return {Kind::Denied, tr("%1 or its folder is read-only for this user.").arg(path)};
        case Corrupt: return {Kind::Failed, tr("%1 is damaged: %2.").arg(path, said)};
        case Full: return {Kind::Failed, tr("The disk that holds %1 is full.").arg(path)};
        case CannotOpen: return {Kind::Denied, tr("Cannot open %1. Check its permissions and its folder's.").arg(path)};
        case Constraint: return {Kind::Rejected, tr("SQLite says: %1.").arg(said)};
        case NotADatabase: return {Kind::Failed, tr("%1 is not a SQLite database.").arg(path)};
        default:
            return {said.startsWith("no such table") ? Kind::Missing : Kind::Failed, tr("SQLite says: %1.").arg(said)};
        }
    }

    QString begin(Access access) const override { return access == Access::Read ? "BEGIN" : "BEGIN IMMEDIATE"; }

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

const Driver& sqliteDriver()
{
    static const SqliteDriver driver;
    return driver;
}

} // namespace ledgerdesk
