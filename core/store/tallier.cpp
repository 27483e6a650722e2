#include "core/store/tallier.h"

namespace ledgerdesk {

Tallier::Tallier(const Ledger& ledger, Slice& slice, qint64 mostClaims)
    : m_slice(slice), m_thresholds(ledger.thresholds), m_mostClaims(mostClaims),
      m_byIdentity(ledger.table.rangeColumn().isEmpty() && !ledger.table.identity().isEmpty())
{
}

void Tallier::add(const Run& run, Instant bucket)
{
    const bool pending = run.state == State::Pending;
    const Tally tally{.bucket = bucket,
                      .stuckFrom =
                          pending ? stuckFrom(run.signs, m_thresholds.of(run.workflow).value()) : Instant::max(),
                      .lastSign = pending ? run.signs.lastSign : std::nullopt,
                      .rows = 1,
                      .duplicates = run.duplicates.value_or(0),
                      .ids = {run.id, run.id},
                      .workflow = indexOf(run.workflow),
                      .state = run.state};
    if (!pending) // Where there are ids, each must stay apart to find its slice.
        return m_byIdentity ? fold(m_slice.settled, tally) : m_slice.settled.append(tally);
    const bool hasRoom = m_slice.claims.size() < m_mostClaims;
    if (hasRoom && m_byIdentity)
        m_slice.identities.insert(run.id, run.identity);
    hasRoom || tally.stuckFrom >= m_slice.countedAt ? m_slice.claims.append(tally) : fold(m_slice.claims, tally);
}

void Tallier::fold(QList<Tally>& tallies, const Tally& tally)
{
    const auto band = static_cast<qint64>(ageBandOf(tally.lastSign, m_slice.countedAt));
    const std::pair likeness{millis(tally.bucket),
                             qint64{tally.workflow} * 256 + static_cast<qint64>(tally.state) * 16 + band};
    const auto place = m_folded.constFind(likeness);
    if (place == m_folded.cend()) {
        m_folded.insert(likeness, tallies.size());
        tallies << tally;
        return;
    }
    Tally& shared = tallies[*place];
    shared.rows += 1;
    shared.duplicates += tally.duplicates;
    shared.lastSign = std::min(shared.lastSign, tally.lastSign);
    shared.ids = shared.ids.with(tally.ids);
}

} // namespace ledgerdesk
