#pragma once

#include "core/model/ledger_status.h"
#include "core/service/saved_ledgers.h"
#include "core/service/scheduler.h"
#include "core/service/stuck_alarm.h"

#include <QDeadlineTimer>
#include <QObject>
#include <QTimer>

#include <map>

namespace ledgerdesk {

struct WatchedLedger {
    SavedLedger ledger;
    std::optional<Result<LedgerStatus>> status; ///< Absent until it has been tried.
    Instant readAt;                             ///< By this computer's clock.
};

/// Keeps up the status of the saved ledgers that are not open. One whose password fails is left alone until it is
/// asked for again, so that no account is locked.
class LedgerMonitor : public QObject {
    Q_OBJECT

public:
    LedgerMonitor();

    /// `open` is the file of the one that has a session, which watches it more closely.
    void watch(const QList<SavedLedger>& ledgers, const QString& open);
    /// Reads every one again now.
    void refresh();

    /// The worst first.
    QList<WatchedLedger> entries() const;

signals:
    void changed();
    /// Once for a burst, and never for those that were stuck from the start.
    void newlyStuck(const QString& name, qint64 claims, qint64 inAll);
    /// Once, for one that could be read before.
    void lost(const QString& name, const QString& why);

private:
    struct Watched {
        WatchedLedger entry;
        JobQueue jobs;
        QDeadlineTimer rest{0};
        StuckAlarm alarm;
    };

    void startDue();
    void note(Watched& watched, const Result<LedgerStatus>& status, Duration took);

    std::map<QString, Watched> m_watched; ///< By file.
    QString m_open;
    QTimer m_timer;
};

} // namespace ledgerdesk
