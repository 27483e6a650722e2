#pragma once

#include "core/backends/sql/engine/catalogue.h"
#include "core/backends/sql/engine/driver.h"
#include "core/backends/sql/watchdog.h"

#include <memory>
#include <mutex>
#include <stop_token>

class QSqlQuery;

namespace ledgerdesk {

/// One connection, opened on first use and again after it is lost. It belongs to the thread that first uses it.
class Connection final : public SqlSession {
public:
    Connection(Address address, Access access);
    ~Connection() override;
    Q_DISABLE_COPY_MOVE(Connection)

    const Address& address() const override { return m_address; }
    const Dialect& dialect() const override { return m_dialect; }
    const Catalogue& catalogue() const { return m_catalogue; }
    Result<ConnectionInfo> info();
    void close();

    /// Once a stop is requested, the running statement is interrupted on the server and later ones fail at once.
    /// The request may block, so it must not come from the GUI thread.
    void setStop(std::stop_token stop) { m_stop = std::move(stop); }

    const std::stop_token& stop() const override { return m_stop; }

    Result<QList<Row>> query(const QString& sql) override;
    /// Hands over one row at a time. `bounded` promises that the result would fit in memory, which may be quicker.
    Result<> each(const QString& sql, bool bounded, const std::function<Result<>(Row&)>& take);
    Result<qint64> exec(const QString& sql) override;
    Result<> execAll(const QStringList& statements);
    /// Sends `insert` with as many of the rows at a time as a server takes. Returns how many went in.
    Result<qint64> insertAll(const QString& insert, const QList<QStringList>& rows);

    /// The database's clock.
    Result<Instant> now();

    /// Commits if `work` succeeds, and otherwise rolls back. On a reading connection it is a snapshot.
    /// The error is CommitUnknown if the connection was lost while committing.
    Result<> transaction(const std::function<Result<>()>& work, Locks locks = Locks::Rows);

private:
    using ReadResult = std::function<Result<>(QSqlQuery&)>;
    Result<> open();
    Result<> connect();
    bool isAtWork(const std::stop_token& stop);
    void interrupt();
    /// See Watchdog::during().
    template <class Call>
    bool watched(Call call)
    {
        return m_watchdog ? m_watchdog->during(call) : call();
    }
    Result<> run(const QString& sql, bool forwardOnly, const ReadResult& read);
    Result<> runOnce(const QString& sql, bool forwardOnly, const ReadResult& read, bool& began);

    Address m_address;
    Access m_access;
    const Driver& m_driver;
    const Dialect& m_dialect;
    const Catalogue& m_catalogue;
    std::shared_ptr<QSqlDatabase> m_database;
    ConnectionInfo m_info;
    std::mutex m_infoChanging; ///< Against the watchdog's thread.
    std::unique_ptr<Watchdog> m_watchdog;
    std::stop_token m_stop;
    bool m_inTransaction = false;
    bool m_starting = false;
    bool m_running = false;
    bool m_wentSilent = false;
    bool m_asksNoOther = false; ///< It is itself asking about a silent one.
};

} // namespace ledgerdesk
