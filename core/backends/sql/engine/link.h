#pragma once

#include "core/backends/sql/engine/sql_session.h"
#include "core/backends/sql/engine/watchdog.h"

#include <functional>

namespace ledgerdesk {

enum class Access { Read, Write };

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

/// Where the rows of some statements go. Either function may be empty.
struct RowTaker {
    std::function<Result<>(Row&)> take;
    std::function<void()> endOfRows; ///< After each statement that can return any.
    bool isBounded = true;           ///< The rows would fit in memory, which may be quicker.
};

/// One connection as a client library has it. One thread uses it at a time.
class Link {
public:
    virtual ~Link() = default;

    /// May be called on another thread, and left to run there.
    virtual Result<> open() = 0;
    /// Of an open connection to a server.
    virtual std::optional<int> socket() const = 0;
    /// Prepares a session that has just been opened.
    virtual Result<ConnectionInfo> start(SqlSession& connection, Access access) = 0;
    /// Sends statements together, and returns how many rows the first one matched. It waits only under the watchdog.
    virtual Result<qint64> run(const QString& sql, const RowTaker& rows, Watchdog* watchdog) = 0;
    /// Sends one whose outcome does not matter, without waiting for that. False if the library cannot.
    virtual bool sendOff(const QString& /*sql*/) { return false; }

protected:
    template <class Call>
    static auto watched(Watchdog* watchdog, Call call)
    {
        return watchdog ? watchdog->during(call) : call();
    }
};

} // namespace ledgerdesk
