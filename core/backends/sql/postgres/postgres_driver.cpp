#include "core/backends/sql/postgres/postgres.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/connect/tunnel.h"
#include "core/model/verdict.h"

#include <QRandomGenerator>
#include <QRegularExpression>
#include <QSqlDatabase>
#include <QSqlDriver>
#include <QSqlError>

#include <libpq-fe.h>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

/// Settings last for one transaction, since behind a pooler a session's would reach the user's own programs.
constexpr QStringView readSettings = u"SET LOCAL lock_timeout = '5s'; SET LOCAL extra_float_digits = 3; SET LOCAL "
                                     u"intervalstyle = postgres; SET LOCAL jit = off";

QString placeOf(const Address& address)
{
    const QString host = address.host.isEmpty() ? qEnvironmentVariable("PGHOST") : address.host;
    if (host.isEmpty())
        return "PostgreSQL";
    return tr("PostgreSQL at %1").arg(address.port.isEmpty() ? host : host + ':' + address.port);
}

/// A failed connect has no code, only libpq's words.
Error explainUncoded(const QString& said, const Address& address)
{
    static const QRegularExpression preamble(R"(^connection to server .*? failed: (FATAL: +)?)");
    const QString cause = said.section('\n', 0, 0).remove(preamble).trimmed();
    const QString place = placeOf(address);
    if (said.contains("no password supplied"))
        return {Kind::Password, tr("%1 wants a password.").arg(place)};
    if (said.contains("password authentication failed") || said.contains("SASL authentication failed"))
        return {Kind::Password, tr("%1 rejected the password, or the user name.").arg(place)};
    if (said.contains("too many c") || said.contains("connection slots") || said.contains("no more connections"))
        return {Kind::Busy, tr("%1 takes no more connections: %2.").arg(place, cause)};
    if (said.contains("Connection refused") || said.contains("No such file or directory"))
        return {Kind::Unreachable, tr("%1 is not running, or is not listening there: %2.").arg(place, cause)};
    if (said.contains("closed the connection") || said.contains("no connection to the server") || cause.isEmpty())
        return {Kind::Unreachable, tr("The connection to %1 was lost.").arg(place)};
    return {Kind::Unreachable, tr("Cannot connect to %1: %2.").arg(place, cause)};
}

PGconn* nativeOf(const QSqlDatabase& database)
{
    return *static_cast<PGconn* const*>(database.driver()->handle().constData());
}

/// What libpq makes of an address, with its environment, service file and password file.
struct Resolved {
    QString host;
    QString hostAddress;
    QString port;
    QString password;
};

Resolved resolve(const Address& address)
{
    // It fills in everything before it rejects the mode, and so connects to nothing.
    constexpr std::array names{"sslmode", "host",     "port",
                               "dbname",  "user",     "password",
                               "service", "passfile", static_cast<const char*>(nullptr)};
    const QByteArrayList given =
        listOf(QStringList{"none", address.host, address.port, address.database, address.user, address.password,
                           address.options.value("service"), address.options.value("passfile")},
               [](const QString& value) { return value.toUtf8(); });
    const QList<const char*> values = listOf(given, [](const QByteArray& value) { return value.constData(); })
                                      << nullptr;
    const std::unique_ptr<PGconn, void (*)(PGconn*)> probe(PQconnectStartParams(names.data(), values.data(), 0),
                                                           PQfinish);
    const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(PQconninfo(probe.get()),
                                                                                 PQconninfoFree);
    QHash<QString, QString> found;
    for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option)
        found[option->keyword] = QString::fromUtf8(option->val);
    return {found.value("host"), found.value("hostaddr"), found.value("port"), QString::fromUtf8(PQpass(probe.get()))};
}

class PostgresDriver : public Driver {
public:
    QString plugin() const override { return "QPSQL"; }

    Result<> configure(QSqlDatabase& database, const Address& address) const override
    {
        QMap<QString, QString> options{{"fallback_application_name", "ledgerdesk"},
                                       {"keepalives_idle", "20"},
                                       {"keepalives_interval", "5"},
                                       {"keepalives_count", "3"},
                                       {"tcp_user_timeout", "30000"}};
        if (!qEnvironmentVariableIsSet("PGCONNECT_TIMEOUT"))
            options["connect_timeout"] = "10";
        options.insert(address.options);
        if (!address.port.isEmpty())
            options["port"] = address.port;
        // What the URL only asks for must not take the place of a check that the environment demands.
        if (options.value("sslmode") == "require" && qEnvironmentVariable("PGSSLMODE").startsWith("verify"))
            options.remove("sslmode");
        constexpr int firstWithSystemRoots = 160'000;
        if (options.value("sslrootcert") == "system" && PQlibVersion() < firstWithSystemRoots) {
            options["sslrootcert"] = "/etc/ssl/certs/ca-certificates.crt";
            options["sslmode"] = "verify-full";
        }
        // What is left empty, libpq takes from its environment, service file and password file.
        database.setHostName(address.host);
        database.setDatabaseName(address.database);
        database.setUserName(address.user);
        database.setPassword(address.password);
        database.setConnectOptions(textsOf(options.keys(), [&](const QString& name) {
                                       return name + "='" + options[name].replace('\\', "\\\\").replace('\'', "\\'") +
                                              '\'';
                                   }).join(' '));
        return {};
    }

    // libpq connects to hostaddr, and checks the certificate against host.
    Result<> tunnel(QSqlDatabase& database, const Address& address, const std::stop_token& stop) const override
    {
        const Resolved server = resolve(address);
        const QString name = server.host.isEmpty() ? "localhost" : server.host;
        const int port = TRY(tunnelTo(address.ssh, server.hostAddress.isEmpty() ? name : server.hostAddress,
                                      server.port.isEmpty() ? 5432 : server.port.toInt(), stop));
        database.setHostName(name);
        database.setPassword(server.password); // The password file goes by the real port.
        database.setConnectOptions(database.connectOptions() + " hostaddr=127.0.0.1 port=" + QString::number(port));
        return {};
    }

    std::optional<int> socketOf(const QSqlDatabase& database) const override { return PQsocket(nativeOf(database)); }

    Result<ConnectionInfo> start(SqlSession& connection, QSqlDatabase& database, Access /*access*/) const override
    {
        // Qt sets these for the whole session as it connects. Behind a pooler that session is shared with the user's
        // own programs and our next statement may reach another, so we go on until we have met it.
        constexpr int mostSessions = 50;
        for (int tried = 0; tried < mostSessions; ++tried) {
            if (TRY(connection.query("SHOW bytea_output; RESET bytea_output; RESET timezone")).first().first().text ==
                "escape")
                break;
        }
        PGconn* native = nativeOf(database);
        PQsetNoticeProcessor(native, [](void*, const char*) {}, nullptr);
        const std::shared_ptr<PGcancel> cancel(PQgetCancel(native), PQfreeCancel);
        // Behind a pooler a session has no process of its own, so its statements are known by a comment.
        const QString tag = QString("/* ledgerdesk %1 */ ").arg(QRandomGenerator::system()->generate64(), 0, 16);
        return ConnectionInfo{.encrypted = PQsslInUse(native) != 0,
                              .interrupt =
                                  [cancel] {
                                      std::array<char, 256> ignored{};
                                      PQcancel(cancel.get(), ignored.data(), static_cast<int>(ignored.size()));
                                  },
                              .isAtWork =
                                  "SELECT 1 FROM pg_stat_activity WHERE usename = session_user AND (state = 'disabled' "
                                  "OR (state = 'active' AND "
                                  "wait_event_type IS DISTINCT FROM 'Client' AND query LIKE '" +
                                  tag + "%'))",
                              .tag = tag};
    }

    Error explain(const QSqlError& error, const Address& address) const override
    {
        const QString code = error.nativeErrorCode();
        if (code.isEmpty())
            return explainUncoded(error.databaseText(), address);
        // Only the first line: the detail that follows can hold a whole row.
        static const QRegularExpression severity("^[A-Z]+: +");
        const QString said = tr("PostgreSQL says: %1.").arg(error.databaseText().section('\n', 0, 0).remove(severity));
        if (code.startsWith("08") || code.startsWith("57P") || code == "25P03")
            return {Kind::Unreachable, said};
        if (code == "42501" || code == "25006")
            return {Kind::Denied, said};
        if (code == "55P03" || code.startsWith("40"))
            return {Kind::Busy, said};
        if (code.startsWith("22") || code.startsWith("23") || code.startsWith("P0") || code.startsWith("44"))
            return {Kind::Rejected, said};
        return {code == "42P01" ? Kind::Missing : Kind::Failed, said};
    }

    QString begin(Access access, Locks /*locks*/) const override
    {
        if (access == Access::Read)
            return "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; " + readSettings.toString();
        return "BEGIN ISOLATION LEVEL READ COMMITTED; " + readSettings.toString() +
               "; SET LOCAL lock_timeout = '1s'; SET LOCAL statement_timeout = '30s'"
               "; SET LOCAL idle_in_transaction_session_timeout = '30s'";
    }

    // Statements sent together run as one transaction, in one round trip.
    QString readOnly(const QString& query) const override
    {
        return "SET TRANSACTION READ ONLY; " + readSettings.toString() + "; " + query;
    }

    bool prefersForwardOnly() const override { return false; }
};

} // namespace

const Driver& postgresDriver()
{
    static const PostgresDriver driver;
    return driver;
}

} // namespace ledgerdesk
