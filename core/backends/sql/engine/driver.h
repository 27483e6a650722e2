#pragma once

#include "core/backends/sql/engine/sql_session.h"
#include "core/base/time.h"

#include <functional>
#include <optional>
#include <stop_token>

class QSqlDatabase;
class QSqlError;
class QVariant;

namespace ledgerdesk {

/// As an address's database, one that has no file. No path that a user gives is left relative, so none is taken for it.
inline constexpr QLatin1StringView inMemory(":memory:");

enum class Access { Read, Write };

/// What a locking read in a writing transaction holds. Gaps are where new rows would go.
enum class Locks { Rows, Gaps };

/// What is learnt on connecting.
struct ConnectionInfo {
    bool encrypted = false;
    bool readersOverlap = true;
    std::optional<qint64> longestStatement; ///< In bytes, where the server would hang up on a longer one.
    std::function<void()> interrupt;        ///< Stops the running statement. Called on another thread, and may block.
    QString interruptSql;                   ///< Does the same from another connection.
    /// For another connection: gives a row while the server is at work on this one's statement.
    QString isAtWork;
    QString tag; ///< Goes before each statement, for `isAtWork` to know it by.
    // For a file that is read without the locks that would keep it still.
    std::function<bool()> isOutdated;
    std::function<bool()> wasOverwritten;

    std::optional<Instant> stoppedClock; ///< For an export, when it was made.
};

/// How one engine is connected to, and what its errors mean.
class Driver {
public:
    virtual ~Driver() = default;

    virtual QString plugin() const = 0;
    virtual Result<> configure(QSqlDatabase& database, const Address& address) const = 0;
    /// Sends a configured connection through the address's tunnel, under the TLS that it would have had without.
    virtual Result<> tunnel(QSqlDatabase& database, const Address& address, const std::stop_token& stop) const;
    /// May be called on another thread, and left to run there.
    virtual Result<> open(QSqlDatabase& database, const Address& address) const;
    /// Of an open connection to a server.
    virtual std::optional<int> socketOf(const QSqlDatabase& /*database*/) const { return std::nullopt; }
    /// Prepares a session that has just been opened.
    virtual Result<ConnectionInfo> start(SqlSession& connection, QSqlDatabase& database, Access access) const = 0;
    virtual Error explain(const QSqlError& error, const Address& address) const = 0;

    /// Begins a read-only snapshot, or a transaction that gives up on locks quickly.
    virtual QString begin(Access access, Locks locks) const = 0;
    /// A query made read-only, where the session as a whole cannot be.
    virtual QString readOnly(const QString& query) const { return query; }
    /// Whether a result is read faster when Qt is told that it will not be revisited.
    virtual bool prefersForwardOnly() const { return true; }
    virtual Cell cell(const QVariant& value) const;
};

} // namespace ledgerdesk
