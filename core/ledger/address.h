#pragma once

#include "core/base/result.h"

#include <QMap>

namespace ledgerdesk {

enum class Engine { Sqlite, Postgres, Mysql };

/// Where a database is.
struct Address {
    Engine engine = Engine::Sqlite;
    QString database; ///< For SQLite, the file's absolute path.
    QString host;
    QString port;
    QString user;
    QString password;
    QMap<QString, QString> options; ///< Only ones that the engine's driver knows, under one spelling each.

    bool isFile() const { return engine == Engine::Sqlite; }
    /// A URL or path that parseAddress reads back. It never holds the password.
    QString text() const;
    bool operator==(const Address&) const = default;
};

/// Reads a URL as providers and .env files give it, or else a path, which is taken relative to `folder`.
/// No error repeats any part of the URL that could be a password.
Result<Address> parseAddress(const QString& text, const QString& folder = {});

} // namespace ledgerdesk
