#pragma once

#include <QMap>

#include <array>

namespace ledgerdesk {

enum class Engine { Sqlite, Postgres, Mysql, Redis };
constexpr auto names(Engine)
{
    return std::array{"sqlite", "postgres", "mysql", "redis"};
}

QString labelOf(Engine engine);

/// Where a database is.
struct Address {
    Engine engine = Engine::Sqlite;
    QString database; ///< For SQLite, the file's absolute path.
    QString host;
    QString port;
    QString user;
    QString password;
    QMap<QString, QString> options; ///< Only ones that the engine's driver knows, under one spelling each.

    bool tls = false; ///< For Redis, whose scheme says so.

    bool isFile() const { return engine == Engine::Sqlite; }

    /// Whether n8n can keep its own data there.
    bool canHoldN8n() const { return engine == Engine::Sqlite || engine == Engine::Postgres; }
    /// Whether the workflows that come with the program can use a ledger there.
    bool suitsN8nWorkflows() const { return engine == Engine::Postgres; }
    /// Whether the same user connects to the same server in the same way, so that one password does for both.
    bool isSameLogin(const Address& other) const
    {
        return std::tie(engine, host, port, user, options) ==
               std::tie(other.engine, other.host, other.port, other.user, other.options);
    }
    /// A URL or path that parseAddress reads back. It never holds the password.
    QString text() const;
    bool operator==(const Address&) const = default;
};

} // namespace ledgerdesk
