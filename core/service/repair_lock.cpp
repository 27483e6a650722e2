#include "core/service/repair_lock.h"

namespace ledgerdesk {

RepairLock::RepairLock(Duration lapse, QObject* parent) : QObject(parent), m_lapse(lapse)
{
    m_timer.setInterval(std::min<Duration>(lapse, 1s));
    connect(&m_timer, &QTimer::timeout, this, [this] { isUnlocked() ? emit changed() : lock(); });
}

void RepairLock::unlock()
{
    m_until = localNow() + m_lapse;
    m_timer.start();
    emit changed();
}

void RepairLock::lock()
{
    m_until.reset();
    m_timer.stop();
    emit changed();
}

bool RepairLock::use()
{
    if (isUnlocked())
        unlock();
    return isUnlocked();
}

} // namespace ledgerdesk
