#include "core/backends/sql/engine/qt_driver.h"
#include "core/backends/sql/mysql/mysql.h"
#include "core/base/text.h"
#include "core/connect/tunnel.h"
#include "core/model/verdict.h"

#include <QFileInfo>
#include <QSqlDatabase>
#include <QSqlDriver>
#include <QSqlError>

#include <mysql.h>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

bool wantsTls(const Address& address)
{
    if (address.options.contains("ssl-mode"))
        return address.options["ssl-mode"] != "DISABLED";
    const bool local =
        address.options.contains("socket") || QStringList{"", "localhost", "127.0.0.1", "::1"}.contains(address.host);
    return !local || address.options.contains("ssl-ca") || address.options.contains("ssl-cert");
}

bool checksName(const Address& address)
{
    return address.options.value("ssl-mode") == "VERIFY_IDENTITY";
}

MYSQL* nativeOf(const QSqlDatabase& database)
{
    return *static_cast<MYSQL* const*>(database.driver()->handle().constData());
}

QSqlError errorOf(MYSQL* native)
{
    return QSqlError({}, QString::fromUtf8(mysql_error(native)), QSqlError::ConnectionError,
                     QString::number(mysql_errno(native)));
}

constexpr my_bool on = 1;
constexpr my_bool off = 0;

/// A connection of our own that checks the server's name, so that Qt's, which cannot, gives no impostor the password.
QSqlError tryVerified(const QSqlDatabase& database, const Address& address)
{
    const std::unique_ptr<MYSQL, void (*)(MYSQL*)> native(mysql_init(nullptr), mysql_close);
    const unsigned seconds = address.options.value("connect_timeout", "10").toUInt();
    mysql_options(native.get(), MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
    mysql_options(native.get(), MYSQL_OPT_SSL_ENFORCE, &on);
    mysql_options(native.get(), MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &on);
    for (const auto& [name, option] : {std::pair{"ssl-ca", MYSQL_OPT_SSL_CA},
                                       {"ssl-capath", MYSQL_OPT_SSL_CAPATH},
                                       {"ssl-cert", MYSQL_OPT_SSL_CERT},
                                       {"ssl-key", MYSQL_OPT_SSL_KEY}}) {
        if (address.options.contains(name))
            mysql_options(native.get(), option, qPrintable(address.options[name]));
    }
    const bool connected = mysql_real_connect(native.get(), qPrintable(database.hostName()),
                                              qUtf8Printable(database.userName()), qUtf8Printable(database.password()),
                                              nullptr, std::max(database.port(), 0), nullptr, 0) != nullptr;
    return connected ? QSqlError() : errorOf(native.get());
}

/// Puts a connection that checks the server's name in the place of Qt's, before anything is asked on it.
QSqlError reconnectVerified(MYSQL* native)
{
    mysql_options(native, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &on);
    mysql_options(native, MYSQL_OPT_RECONNECT, &on);
    const bool failed = mariadb_reconnect(native) != 0;
    mysql_options(native, MYSQL_OPT_RECONNECT, &off);
    return failed ? errorOf(native) : QSqlError();
}

class MysqlDriver : public QtDriver {
public:
    QString plugin() const override { return "QMYSQL"; }

    Result<> configure(QSqlDatabase& database, const Address& address) const override
    {
        // With CLIENT_FOUND_ROWS an UPDATE counts the rows it matched, as on the other engines.
        QStringList options{"CLIENT_FOUND_ROWS=1",
                            "MYSQL_OPT_CONNECT_TIMEOUT=" + address.options.value("connect_timeout", "10")};
        if (address.options.contains("socket"))
            options << "UNIX_SOCKET=" + address.options["socket"];
        if (wantsTls(address)) {
            if (address.options.value("ssl-mode") == "VERIFY_CA" && !address.options.contains("ssl-ca") &&
                !address.options.contains("ssl-capath"))
                return fail(Kind::Usage, tr("ssl-mode=VERIFY_CA needs the authority's certificate: add ssl-ca=FILE."));
            options << "SSL_CIPHER=HIGH"; // Naming any cipher is what makes the client offer TLS.
            for (const QString name : {"ssl-ca", "ssl-capath", "ssl-cert", "ssl-key"}) {
                if (!address.options.contains(name))
                    continue;
                if (!QFileInfo::exists(address.options[name]))
                    return fail(tr("The URL's %1 names %2, which does not exist.").arg(name, address.options[name]));
                options << name.toUpper().replace('-', '_') + '=' + address.options[name];
            }
        }
        if (checksName(address) && (address.host.isEmpty() || address.options.contains("socket")))
            return fail(Kind::Usage,
                        tr("ssl-mode=VERIFY_IDENTITY needs a host whose name it can check, and no socket."));
        // To the client library "localhost" means the default socket, whatever the port. In capitals it is a name.
        const bool portMeansTcp =
            address.host == "localhost" && !address.port.isEmpty() && !address.options.contains("socket");
        database.setHostName(portMeansTcp ? "127.0.0.1" : address.host);
        if (checksName(address) && address.host == "localhost")
            database.setHostName("LOCALHOST");
        if (!address.port.isEmpty())
            database.setPort(address.port.toInt());
        database.setDatabaseName(address.database);
        database.setUserName(address.user);
        database.setPassword(address.password.isEmpty() ? qEnvironmentVariable("MYSQL_PWD") : address.password);
        database.setConnectOptions(options.join(';'));
        return {};
    }

    Result<> tunnel(QSqlDatabase& database, const Address& address, const std::stop_token& stop) const override
    {
        if (checksName(address))
            return fail(Kind::Usage,
                        tr("Through a tunnel, MySQL's client library cannot check the server's name, which "
                           "ssl-mode=VERIFY_IDENTITY asks for. VERIFY_CA works."));
        if (address.options.contains("socket"))
            return fail(Kind::Usage, tr("A tunnel leads to a host and a port, and not to a socket."));
        database.setPort(TRY(tunnelTo(address.ssh, address.host.isEmpty() ? "localhost" : address.host,
                                      address.port.isEmpty() ? 3306 : address.port.toInt(), stop)));
        database.setHostName("127.0.0.1");
        return {};
    }

    Result<> open(QSqlDatabase& database, const Address& address) const override
    {
        const auto check = [&](const QSqlError& error) {
            return error.isValid() ? fail(explain(error, address)) : Result<>();
        };
        if (!checksName(address))
            return QtDriver::open(database, address);
        TRY(check(tryVerified(database, address)));
        TRY(QtDriver::open(database, address));
        return check(reconnectVerified(nativeOf(database)));
    }

    std::optional<int> socketOf(const QSqlDatabase& database) const override
    {
        return mysql_get_socket(nativeOf(database));
    }

    Result<ConnectionInfo> start(SqlSession& connection, QSqlDatabase& database, Access access) const override
    {
        ConnectionInfo info{.encrypted = mysql_get_ssl_cipher(nativeOf(database)) != nullptr};
        if (wantsTls(connection.address()) && !info.encrypted)
            return fail(tr("MySQL at %1 does not offer TLS, so ledgerdesk hung up. To use it unencrypted, add "
                           "?ssl-mode=DISABLED to the URL.")
                            .arg(connection.address().host));
        // READ COMMITTED keeps a repair from locking the gaps into which workers insert.
        const QString isolation = access == Access::Read ? "REPEATABLE READ, READ ONLY" : "READ COMMITTED";
        const Row session = TRY(connection.query("SET time_zone = '+00:00', sql_mode = "
                                                 "'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', "
                                                 "autocommit = 1, innodb_lock_wait_timeout = 1, lock_wait_timeout = 3; "
                                                 "SET SESSION TRANSACTION ISOLATION LEVEL " +
                                                 isolation + "; SELECT CONNECTION_ID(), @@max_allowed_packet"))
                                .value(0, Row(2));
        constexpr qint64 packetHeader = 16;
        info.longestStatement = session[1].integer() - packetHeader;
        info.isAtWork =
            "SELECT 1 FROM information_schema.processlist WHERE command <> 'Sleep' AND coalesce(state, '') NOT IN "
            "('Writing to net', 'Sending to client', 'Reading from net', 'Receiving from client') AND id = " +
            session[0].text;
        info.interruptSql = "KILL QUERY " + session[0].text;
        return info;
    }

    Error explain(const QSqlError& error, const Address& address) const override
    {
        const QString place =
            tr("MySQL at %1").arg(address.port.isEmpty() ? address.host : address.host + ':' + address.port);
        const QString said = tr("MySQL says: %1.").arg(error.databaseText());
        const auto among = [code = error.nativeErrorCode().toInt()](std::initializer_list<int> codes) {
            return std::ranges::contains(codes, code);
        };
        if (among({1045, 1698}))
            return {Kind::Password, address.password.isEmpty()
                                        ? tr("%1 wants a password.").arg(place)
                                        : tr("%1 rejected the password, or the user name.").arg(place)};
        if (among({2002, 2003}))
            return {Kind::Unreachable, tr("%1 is not running, or is not listening there. %2").arg(place, said)};
        if (among({1053, 1927, 2005, 2006, 2013, 2026, 2055, 4031}))
            return {Kind::Unreachable, tr("No connection to %1. %2").arg(place, said)};
        if (among({1044, 1142, 1143, 1227, 1290, 1792, 1836}))
            return {Kind::Denied, said};
        if (among({1205, 1213}))
            return {Kind::Busy, said};
        if (among({1048, 1062, 1264, 1265, 1292, 1364, 1366, 1406, 1451, 1452, 1644, 3819, 4025}))
            return {Kind::Rejected, said};
        return {among({1146}) ? Kind::Missing : Kind::Failed, said};
    }

    QString begin(Access /*access*/, Locks locks) const override
    {
        return locks == Locks::Gaps ? "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; START TRANSACTION"
                                    : "START TRANSACTION";
    }
};

} // namespace

const Driver& mysqlDriver()
{
    static const MysqlDriver driver;
    return driver;
}

} // namespace ledgerdesk
