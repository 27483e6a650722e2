#pragma once

#include "core/backends/sql/engine/catalogue.h"
#include "core/backends/sql/engine/dialect.h"
#include "core/backends/sql/engine/driver.h"
#include "core/backends/sql/spare_links.h"

#include <QHash>

#include <mutex>

namespace ledgerdesk {

/// A borrowed session is taken from the spare links for each statement or transaction, and so must be left as it was.
enum class SessionUse { Own, Borrowed };

/// One connection, opened on first use and again after it is lost. It belongs to the thread that first uses it.
class Connection final : public SqlSession {
public:
    Connection(Address address, Access access, SessionUse use = SessionUse::Own);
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
    Result<QList<QList<Row>>> queryAll(const QStringList& queries) override;
    /// Hands over one row at a time. `bounded` promises that the result would fit in memory, which may be quicker.
    Result<> each(const QString& sql, bool bounded, const std::function<Result<>(Row&)>& take);
    Result<qint64> exec(const QString& sql) override;
    Result<> execAll(const QStringList& statements);
    /// Sends `insert` with as many of the rows at a time as a server takes. Returns how many went in.
    Result<qint64> insertAll(const QString& insert, const QList<QStringList>& rows);

    /// The database's clock.
    Result<Instant> now();
    /// The same, without asking if it was read moments ago. It errs early.
    Result<Instant> recentClock();

    /// Runs each of `reads` only as far as its first query that has no answer yet, and asks all those in one round
    /// trip. Until the result goes, the same queries get those answers. So the reads must do nothing but read.
    Result<std::shared_ptr<void>> readAhead(const QList<std::function<void()>>& reads);

    /// Commits if `work` succeeds, and otherwise rolls back. On a reading connection it is a snapshot.
    /// The error is CommitUnknown if the connection was lost while committing.
    Result<> transaction(const std::function<Result<>()>& work, Locks locks = Locks::Rows);
    /// The next query is the last of this snapshot, whose end then costs no round trip of its own.
    void endSnapshotWithNext();

private:
    LinkUse use() const;
    Result<> open();
    Result<> connect();
    void handBack();
    /// As many as were answered before any error.
    Result<> ask(const QStringList& queries, QList<QList<Row>>& answers);
    void adopt(OpenLink link);
    bool isAtWork(const std::stop_token& stop);
    void interrupt();
    Result<qint64> run(const QString& sql, const RowTaker& rows);
    Result<qint64> runOnce(const QString& sql, const RowTaker& rows);
    Result<> commit();

    Address m_address;
    Access m_access;
    SessionUse m_use;
    const Driver& m_driver;
    const Dialect& m_dialect;
    const Catalogue& m_catalogue;
    OpenLink m_open;
    std::optional<ClockReading> m_clock;
    std::mutex m_infoChanging; ///< Against the watchdog's thread.
    std::unique_ptr<Watchdog> m_watchdog;
    std::stop_token m_stop;
    QString m_begin;                      ///< Of a transaction, which goes with its first statement.
    std::optional<QStringList> m_wanted;  ///< While it is being learnt what to read ahead.
    QHash<QString, QList<Row>> m_answers; ///< That were read ahead, by query.
    bool m_inTransaction = false;
    bool m_endsWithNext = false;
    bool m_starting = false;
    bool m_running = false;
    bool m_wentSilent = false;
    bool m_wasIdle = false;     ///< So it may have died unnoticed.
    bool m_asksNoOther = false; ///< It is itself asking about a silent one.
};

} // namespace ledgerdesk
