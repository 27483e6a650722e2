#pragma once

#include "core/ledger/address.h"
#include "core/ledger/cell.h"

#include <functional>
#include <optional>

class QSqlDatabase;
class QSqlError;
class QVariant;

namespace ledgerdesk {

class Connection;

enum class Access { Read, Write };

/// What is learnt on connecting.
struct Link {
    bool encrypted = false;
    bool readersOverlap = true;
    std::optional<qint64> longestStatement; ///< In bytes, where the server would hang up on a longer one.
    std::function<void()> interrupt;        ///< Stops the running statement. Called on another thread, and may block.
};

/// How one engine is connected to, and what its errors mean.
class Driver {
public:
    virtual ~Driver() = default;

    virtual QString plugin() const = 0;
    virtual Result<> configure(QSqlDatabase& database, const Address& address) const = 0;
    /// Prepares a session that has just been opened.
    virtual Result<Link> start(Connection& connection, const QSqlDatabase& database, Access access) const = 0;
    virtual Error explain(const QSqlError& error, const Address& address) const = 0;

    /// Begins a read-only snapshot, or a transaction that gives up on locks quickly.
    virtual QString begin(Access access) const = 0;
    /// A query made read-only, where the session as a whole cannot be.
    virtual QString readOnly(const QString& query) const { return query; }
    /// Whether a result is read faster when Qt is told that it will not be revisited.
    virtual bool prefersForwardOnly() const { return true; }
    virtual Cell cell(const QVariant& value) const;
};

const Driver& sqliteDriver();
const Driver& postgresDriver();
const Driver& mysqlDriver();

} // namespace ledgerdesk
