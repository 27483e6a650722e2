#include "core/service/stuck_alarm.h"

namespace ledgerdesk {

qint64 StuckAlarm::note(const QList<qint64>& stuck, Instant now)
{
    QList<qint64> fresh;
    std::ranges::set_difference(stuck, m_known.value_or(stuck), std::back_inserter(fresh));
    m_known = stuck;
    if (fresh.isEmpty())
        return 0;
    // A burst ends with a lull. One that never does is mentioned again now and then.
    constexpr Duration lull = 2min;
    constexpr Duration reminder = 30min;
    const bool newBurst = now - std::exchange(m_lastArrival, now) >= lull;
    m_unannounced = (newBurst ? 0 : m_unannounced) + fresh.size();
    if (!newBurst && now - m_lastAnnouncement < reminder)
        return 0;
    m_lastAnnouncement = now;
    return std::exchange(m_unannounced, 0);
}

} // namespace ledgerdesk
