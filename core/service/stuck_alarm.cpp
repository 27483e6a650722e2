#include "core/service/stuck_alarm.h"

namespace ledgerdesk {

qint64 StuckAlarm::note(const QList<qint64>& ids, qint64 stuck, Instant now)
{
    const qint64 rise = stuck - std::exchange(m_knownCount, stuck);
    const std::optional<QList<qint64>> known = std::exchange(m_known, ids);
    if (!known)
        return 0;
    QList<qint64> gone;
    std::ranges::set_difference(*known, ids, std::back_inserter(gone));
    // New ids are not enough, since old claims bring theirs when they no longer share a tally.
    const qint64 newIds = ids.size() - (known->size() - gone.size());
    const qint64 fresh = std::max(rise, std::min(newIds, rise + gone.size()));
    if (fresh <= 0)
        return 0;
    // A burst ends with a lull. One that never does is mentioned again now and then.
    constexpr Duration lull = 2min;
    constexpr Duration reminder = 30min;
    const bool newBurst = now - std::exchange(m_lastArrival, now) >= lull;
    m_unannounced = (newBurst ? 0 : m_unannounced) + fresh;
    if (!newBurst && now - m_lastAnnouncement < reminder)
        return 0;
    m_lastAnnouncement = now;
    return std::exchange(m_unannounced, 0);
}

} // namespace ledgerdesk
