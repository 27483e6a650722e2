#include "core/backends/sql/postgres/postgres.h"
#include "core/backends/sql/postgres/postgres_link.h"
#include "core/connect/tunnel.h"

#include <libpq-fe.h>

namespace ledgerdesk {

namespace {

/// Settings last for one transaction, since behind a pooler a session's would reach the user's own programs.
constexpr QStringView readSettings = u"SET LOCAL lock_timeout = '5s'; SET LOCAL extra_float_digits = 3; SET LOCAL "
                                     u"intervalstyle = postgres; SET LOCAL datestyle = ISO; SET LOCAL jit = off";

PostgresSettings settingsFor(const Address& address)
{
    PostgresSettings settings{{"host", address.host},
                              {"port", address.port},
                              {"dbname", address.database},
                              {"user", address.user},
                              {"password", address.password},
                              {"client_encoding", "UTF8"},
                              {"fallback_application_name", "ledgerdesk"},
                              {"keepalives_idle", "20"},
                              {"keepalives_interval", "5"},
                              {"keepalives_count", "3"},
                              {"tcp_user_timeout", "30000"}};
    if (!qEnvironmentVariableIsSet("PGCONNECT_TIMEOUT"))
        settings["connect_timeout"] = "10";
    settings.insert(address.options);
    // What the URL only asks for must not take the place of a check that the environment demands.
    if (settings.value("sslmode") == "require" && qEnvironmentVariable("PGSSLMODE").startsWith("verify"))
        settings.remove("sslmode");
    constexpr int firstWithSystemRoots = 160'000;
    if (settings.value("sslrootcert") == "system" && PQlibVersion() < firstWithSystemRoots) {
        settings["sslrootcert"] = "/etc/ssl/certs/ca-certificates.crt";
        settings["sslmode"] = "verify-full";
    }
    return settings;
}

/// libpq connects to hostaddr, and checks the certificate against host.
Result<> sendThroughTunnel(PostgresSettings& settings, const QString& via, const std::stop_token& stop)
{
    const PostgresSettings server = resolved(settings);
    const QString name = server["host"].isEmpty() ? "localhost" : server["host"];
    const int port = TRY(tunnelTo(via, server["hostaddr"].isEmpty() ? name : server["hostaddr"],
                                  server["port"].isEmpty() ? 5432 : server["port"].toInt(), stop));
    // The password file goes by the real port.
    settings.insert(
        {{"host", name}, {"hostaddr", "127.0.0.1"}, {"port", QString::number(port)}, {"password", server["password"]}});
    return {};
}

class PostgresDriver : public Driver {
public:
    Result<std::shared_ptr<Link>> linkTo(const Address& address, const std::stop_token& stop) const override
    {
        PostgresSettings settings = settingsFor(address);
        if (!address.ssh.isEmpty())
            TRY(sendThroughTunnel(settings, address.ssh, stop));
        return newPostgresLink(address, settings);
    }

    bool sharesSessions() const override { return true; }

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
};

} // namespace

const Driver& postgresDriver()
{
    static const PostgresDriver driver;
    return driver;
}

} // namespace ledgerdesk
