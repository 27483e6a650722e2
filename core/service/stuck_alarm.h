#pragma once

#include "core/base/time.h"

namespace ledgerdesk {

/// Decides when claims that have newly become stuck are worth a word: once for a burst, and never for those that were
/// stuck from the start.
class StuckAlarm {
public:
    /// `ids` are in order, and stand for all that are stuck now: of claims that share a tally, only one has its id
    /// there. Returns how many to announce, which is mostly none.
    qint64 note(const QList<qint64>& ids, qint64 stuck, Instant now);

private:
    std::optional<QList<qint64>> m_known;
    qint64 m_knownCount = 0;
    qint64 m_unannounced = 0;
    Instant m_lastArrival;
    Instant m_lastAnnouncement;
};

} // namespace ledgerdesk
