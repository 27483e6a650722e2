#pragma once

#include <QMap>

#include <array>

namespace ledgerdesk {

enum class Engine { Sqlite, Postgres, Mysql, Redis, Csv, N8nApi };
constexpr auto names(Engine)
{
    return std::array{"sqlite", "postgres", "mysql", "redis", "csv", "n8n-api"};
}

QString labelOf(Engine engine);

/// Of a date such as 03/04/2027.
enum class DateOrder { DayFirst, MonthFirst };
constexpr auto names(DateOrder)
{
    return std::array{"day-first", "month-first"};
}

/// Where a database is.
struct Address {
    Engine engine = Engine::Sqlite;
    QString database; ///< For a file, its absolute path. For n8n's API, the path under which n8n is served.
    QString host;
    QString port;
    QString user;
    QString password;
    QMap<QString, QString> options; ///< Only ones that the engine's driver knows, under one spelling each.

    bool tls = false;                   ///< For Redis and n8n's API, whose schemes say so.
    QString ssh;                        ///< The host through which the server is reached, as ssh names it.
    std::optional<DateOrder> dateOrder; ///< For a CSV file whose dates do not show it.
    QString dataTable;                  ///< The one to read from n8n's API. Opening sets it.

    bool isFile() const { return engine == Engine::Sqlite || engine == Engine::Csv; }
    /// Whether it is read into a database in memory, and so cannot be changed.
    bool isCopied() const { return engine == Engine::Csv || engine == Engine::N8nApi; }

    /// Whether n8n's own data can be read there.
    bool canHoldN8n() const
    {
        return engine == Engine::Sqlite || engine == Engine::Postgres || engine == Engine::N8nApi;
    }
    /// Whether the workflows that come with the program can use a ledger there.
    bool suitsN8nWorkflows() const { return engine == Engine::Postgres; }
    /// Whether the same user connects to the same server in the same way, so that one password does for both.
    bool isSameLogin(const Address& other) const
    {
        return std::tie(engine, host, port, user, options, ssh) ==
               std::tie(other.engine, other.host, other.port, other.user, other.options, other.ssh);
    }
    /// A URL or path that parseAddress reads back. It never holds the password.
    QString text() const;
    bool operator==(const Address&) const = default;
};

/// Whether that host name can only mean this computer.
bool isLoopback(const QString& host);

} // namespace ledgerdesk
