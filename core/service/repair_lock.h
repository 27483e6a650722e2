#pragma once

#include "core/base/time.h"

#include <QObject>
#include <QTimer>

namespace ledgerdesk {

/// Whether the window may repair one ledger. It begins locked, and locks again when it has not been used for a while.
class RepairLock : public QObject {
    Q_OBJECT
public:
    explicit RepairLock(Duration lapse = 15min, QObject* parent = nullptr);

    bool isUnlocked() const { return m_until && localNow() < *m_until; }
    Duration remaining() const { return isUnlocked() ? *m_until - localNow() : Duration(); }
    void unlock();
    void lock();
    /// Counts as use, if it is unlocked. Returns whether it is.
    bool use();

signals:
    /// Also each second while it is unlocked, as the time runs down.
    void changed();

private:
    Duration m_lapse;
    std::optional<Instant> m_until; ///< By the wall clock, which goes on while a laptop sleeps.
    QTimer m_timer;
};

} // namespace ledgerdesk
