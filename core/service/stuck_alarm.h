#pragma once

#include "core/base/time.h"

namespace ledgerdesk {

/// Decides when claims that have newly become stuck are worth a word: once for a burst, and never for those that were
/// stuck from the start.
class StuckAlarm {
public:
    /// `stuck` are the ids of all that are stuck now, in order. Returns how many to announce, which is mostly none.
    qint64 note(const QList<qint64>& stuck, Instant now);

private:
    std::optional<QList<qint64>> m_known;
    qint64 m_unannounced = 0;
    Instant m_lastArrival;
    Instant m_lastAnnouncement;
};

} // namespace ledgerdesk
