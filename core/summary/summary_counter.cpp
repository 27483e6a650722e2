#include "core/summary/summary_counter.h"

#include "core/store/ranges.h"
#include "core/store/read_in_parts.h"
#include "core/summary/measure_thresholds.h"

#include <QMutex>
#include <QScopeGuard>
#include <QSet>

#include <atomic>
#include <latch>
#include <vector>

namespace ledgerdesk {

namespace {

qint64 rowsIn(const Slice& slice)
{
    return rowsIn(slice.settled) + rowsIn(slice.claims);
}

bool isFullOfClaims(const Slice& slice)
{
    return rowsIn(slice.claims) * 20 > rowsIn(slice);
}

/// The runs that were first seen from `start` on, or all the others.
std::shared_ptr<const Slice> partOf(Slice slice, Instant start, bool isLater)
{
    const auto isOfOtherPart = [&](const Tally& tally) { return (tally.bucket >= start) != isLater; };
    for (const Tally& claim : slice.claims | std::views::filter(isOfOtherPart))
        slice.identities.remove(claim.ids.low);
    slice.claims.removeIf(isOfOtherPart);
    slice.settled.removeIf(isOfOtherPart);
    slice.places.removeIf([&](const auto& bucket) { return (bucket.key() >= start) != isLater; });
    return std::make_shared<Slice>(std::move(slice));
}

Result<QList<qint64>> idsDeletedByRepairs(Surveyor& store)
{
    const QString range = store.ledger().table.rangeColumn();
    QList<qint64> ids;
    const Result<> read = eachAuditEntry(store, {}, [&](const AuditEntries& entries) {
        for (const AuditEntry& entry : entries) {
            if (entry.before && !entry.after && entry.undoneBy.isEmpty())
                ids << entry.before->value(range).integer();
        }
        return Result<>();
    });
    if (!read && read.error().kind != Error::Kind::Denied) // Without the audit, "at most" is still true.
        return fail(read.error());
    std::ranges::sort(ids);
    return ids;
}

} // namespace

SummaryCounter::SummaryCounter(Filter scope, Duration grain, CountSizes sizes)
    : m_sizes(sizes), m_summary{.scope = std::move(scope), .grain = grain}
{
}

CountQuery SummaryCounter::queryFor(IdSpan ids, qsizetype parts, bool splitByWorkflow) const
{
    return {m_summary.scope, ids, m_summary.grain,
            splitByWorkflow ? std::max<qint64>(m_sizes.mostTallies / parts, 1) : 0, m_sizes.mostClaims / parts};
}

CountQuery SummaryCounter::sliceQuery(qsizetype index, IdSpan ids, qsizetype parts, bool splitByWorkflow) const
{
    CountQuery query = queryFor(ids, m_tailStart ? 1 : parts, splitByWorkflow);
    if (index == 0)
        query.since = m_tailStart;
    else
        query.notSince = m_tailStart;
    return query;
}

Instant SummaryCounter::tailStartAt(Instant now) const
{
    const Instant start = now - 10min; // A row is committed a little after the time that it bears.
    return start - start.time_since_epoch() % m_summary.grain;
}

bool SummaryCounter::isLarge(const Slice& slice) const
{
    return rowsIn(slice) > std::min(m_sizes.sliceRows / 2, fewRows);
}

bool SummaryCounter::follows(const Slice& slice, const Tally& claim) const
{
    // Claims that share a tally, and those of a narrowed count, wait for their slice's recount.
    return claim.rows == 1 && m_summary.scope == Filter() && (m_hasIds || slice.identities.contains(claim.ids.low));
}

Result<> SummaryCounter::countOutsideRows(Surveyor& store, Summary& summary) const
{
    const DuplicateSource source = summary.source;
    if (source == DuplicateSource::IdGaps)
        summary.deletedIds = TRY(idsDeletedByRepairs(store));
    if (source == DuplicateSource::RepeatedRows || source == DuplicateSource::LogTable ||
        source == DuplicateSource::Trigger)
        summary.logged = std::make_shared<Slice>(TRY(store.table()->countLoggedDuplicates(queryFor({}, 1, true))));
    return {};
}

Result<> SummaryCounter::countAll(Surveyor& store, const Progress& progress)
{
    // On a copy, so that a count which fails or is stopped leaves the old slices and their bounds in step.
    SummaryCounter next = *this;
    TRY(next.countAfresh(store, progress));
    *this = std::move(next);
    return {};
}

Result<> SummaryCounter::countAfresh(Surveyor& store, const Progress& progress)
{
    const bool isWhole = m_summary.scope == Filter();
    if (!isWhole)
        TRY(measureThresholds(store));
    const Instant now = TRY(store.recentClock());
    // Where a read holds up the workers, each is kept shorter still.
    const qint64 sliceRows =
        store.ledger().readersOverlap ? m_sizes.sliceRows : std::min(m_sizes.sliceRows, fewRows * 2);
    QList<IdSpan> spans = TRY(divideIds(store, m_summary.scope, sliceRows, m_sizes.tailRows));
    ThresholdMeter meter(store.ledger().thresholds);
    std::jthread measuring = measureBesideCount(store, meter, spans.size());
    m_hasIds = !store.ledger().table.rangeColumn().isEmpty();
    if (m_tailStart) {
        m_tailStart = tailStartAt(now);
        spans << IdSpan();
    }
    m_summary = TRY(countSpans(store, spans, now, progress));
    const bool isTooLarge = !m_hasIds && !m_tailStart && isLarge(*m_summary.slices.first());
    m_lacksTail = isTooLarge && isWhole && store.table() && store.ledger().mapping.firstSeen();
    // Only a whole count finds new rows here. With an empty tail, a refresh can still follow the claims.
    if (isTooLarge && !m_lacksTail) {
        m_summary.slices.prepend(std::make_shared<Slice>(Slice{.countedAt = Instant::max()}));
        m_summary.findsNewRuns = false;
    }
    // Only now is it known where a workflow that the newest rows do not show has its done runs.
    if (measuring.joinable())
        measuring.join();
    TRY(meter.measure(store, {}, &m_summary));
    const Thresholds counted = std::exchange(m_summary.thresholds, meter.thresholds());
    return counted.agreesWith(m_summary.thresholds) ? Result<>() : judgeClaimsAgain(store);
}

Result<> SummaryCounter::judgeClaimsAgain(Surveyor& store)
{
    TRY(setTailApart(store));
    for (qsizetype index = 1; index < m_summary.slices.size(); ++index) {
        const Slice& slice = *m_summary.slices[index];
        if (!std::ranges::all_of(slice.claims, [&](const Tally& claim) { return follows(slice, claim); }))
            TRY(recountSlice(store, index));
    }
    return refresh(store);
}

Result<> SummaryCounter::countWithin(Surveyor& store, const QList<IdSpan>& spans)
{
    m_summary = TRY(countSpans(store, spans, TRY(store.now()), {}));
    return {};
}

Result<Summary> SummaryCounter::countSpans(Surveyor& store, const QList<IdSpan>& spans, Instant now,
                                           const Progress& progress) const
{
    Summary summary{.scope = m_summary.scope,
                    .grain = m_summary.grain,
                    .bounded = m_hasIds && spans.size() > 1,
                    .now = now,
                    .thresholds = store.ledger().thresholds,
                    .source = store.ledger().mapping.duplicates.source};
    QMutex mutex;
    std::vector<std::shared_ptr<const Slice>> counted(spans.size());
    std::latch newestCounted(1);
    std::atomic<bool> split = true;
    std::atomic<bool> hasManyClaims =
        std::ranges::any_of(m_summary.slices, [](const auto& old) { return isFullOfClaims(*old); });
    TRY(onTwoConnections(store, spans.size(), [&](Surveyor& worker, qsizetype index) -> Result<> {
        const auto ending = qScopeGuard([&] {
            if (index == 0)
                newestCounted.count_down();
        });
        if (index > 0) // The first rows come sooner for it, and it shows what the others are like.
            newestCounted.wait();
        CountQuery query = sliceQuery(index, spans[index], spans.size(), split);
        query.expectsManyClaims = hasManyClaims;
        if (progress && spans.size() == 1)
            query.progress = [&](double share) {
                progress({.scope = summary.scope, .grain = summary.grain, .progress = std::min(share, 0.99)});
            };
        Slice slice = TRY(worker.count(query));
        if (slice.byWorkflow)
            split = false;
        hasManyClaims = isFullOfClaims(slice);
        const QMutexLocker lock(&mutex);
        counted[index] = std::make_shared<Slice>(std::move(slice));
        // Only an unbroken run of the newest slices is shown.
        while (summary.slices.size() < spans.size() && counted[summary.slices.size()])
            summary.slices << counted[summary.slices.size()];
        summary.progress = static_cast<double>(summary.slices.size()) / static_cast<double>(spans.size() + 1);
        if (progress && summary.bounded && !summary.slices.isEmpty())
            progress(summary);
        return {};
    }));
    TRY(countOutsideRows(store, summary));
    summary.progress = 1;
    return summary;
}

Result<> SummaryCounter::recountSlice(Surveyor& store, qsizetype index)
{
    const std::shared_ptr<const Slice> old = m_summary.slices[index];
    CountQuery query = sliceQuery(index, old->ids, m_hasIds ? m_summary.slices.size() : 1, !old->byWorkflow);
    query.expectsManyClaims = isFullOfClaims(*old);
    m_summary.slices[index] = std::make_shared<Slice>(TRY(store.count(query)));
    return {};
}

Result<> SummaryCounter::setTailApart(Surveyor& store)
{
    if (!m_lacksTail)
        return {};
    const Slice& whole = *m_summary.slices.first();
    SummaryCounter next = *this;
    next.m_lacksTail = false;
    next.m_tailStart = tailStartAt(m_summary.now);
    if (whole.byWorkflow || whole.arrivals) // Whose tallies do not say when their runs were first seen.
        TRY(next.countAll(store));
    else
        next.m_summary.slices = {partOf(whole, *next.m_tailStart, true), partOf(whole, *next.m_tailStart, false)};
    *this = std::move(next);
    return {};
}

Result<> SummaryCounter::refresh(Surveyor& store)
{
    TRY(setTailApart(store));
    const Instant now = TRY(store.now());
    TRY(refreshTail(store));
    TRY(refreshClaims(store));
    m_summary.now = now;
    return {};
}

Result<> SummaryCounter::refreshTail(Surveyor& store)
{
    if (!m_summary.findsNewRuns)
        return {};
    const std::shared_ptr<const Slice> tail = m_summary.slices.first();
    if (m_summary.bounded ? rowsIn(*tail) > m_sizes.tailRows * 4 : isLarge(*tail)) {
        const std::optional<IdLayout> layout =
            store.table() ? TRY(store.table()->idLayout(m_sizes.tailRows)) : std::nullopt;
        if (layout && layout->tailStart && *layout->tailStart > tail->ids.low) {
            const qsizetype parts = m_summary.slices.size() + 1;
            const Slice older = TRY(store.count(queryFor({tail->ids.low, *layout->tailStart}, parts, true)));
            const Slice newer = TRY(store.count(queryFor({*layout->tailStart + 1, tail->ids.high}, parts, true)));
            m_summary.slices.first() = std::make_shared<Slice>(older);
            m_summary.slices.prepend(std::make_shared<Slice>(newer));
            m_summary.bounded = true;
            return {};
        }
    }
    return recountSlice(store, 0);
}

Result<> SummaryCounter::refreshClaims(Surveyor& store)
{
    KnownClaims known;
    for (const auto& slice : m_summary.slices.sliced(1)) {
        for (const Tally& claim : slice->claims) {
            if (m_hasIds && follows(*slice, claim))
                known.ids << claim.ids.low;
        }
        if (m_summary.scope == Filter())
            known.identities << slice->identities.values();
    }
    if (known.ids.isEmpty() && known.identities.isEmpty())
        return {};
    Slice found = TRY(store.recount(known, m_summary.grain));
    QList<Tally> rows = found.claims + found.settled;
    rows.removeIf(
        [&](const Tally& tally) { return m_tailStart && tally.bucket >= m_tailStart; }); // The tail has those.
    std::ranges::sort(rows, {}, [](const Tally& tally) { return -static_cast<long double>(tally.ids.low); });

    auto row = rows.cbegin();
    for (qsizetype index = 1; index < m_summary.slices.size(); ++index) {
        Slice slice = *m_summary.slices[index];
        slice.claims.removeIf([&](const Tally& claim) { return follows(slice, claim); });
        slice.identities = found.identities;
        QHash<QString, int> places;
        for (; row != rows.cend() && slice.ids.contains(row->ids.low); ++row) {
            Tally tally = *row;
            tally.workflow = slice.indexOf(found.workflows[tally.workflow], places);
            if (tally.state != State::Pending && slice.byWorkflow) {
                *slice.byWorkflow << tally;
                tally.workflow = Tally::anyWorkflow;
            }
            (tally.state == State::Pending ? slice.claims : slice.settled) << tally;
        }
        m_summary.slices[index] = std::make_shared<Slice>(std::move(slice));
    }
    return {};
}

Result<> SummaryCounter::recountOldest(Surveyor& store)
{
    const auto oldest =
        std::ranges::min_element(m_summary.slices, {}, [](const auto& slice) { return slice->countedAt; });
    const qsizetype index = oldest - m_summary.slices.begin();
    const bool logIsOldest = m_summary.logged && m_summary.logged->countedAt < (*oldest)->countedAt;
    if (logIsOldest || m_summary.slices.size() == 1)
        return countOutsideRows(store, m_summary);
    if (m_tailStart) // Which also moves the tail on.
        return countAll(store);
    return recountSlice(store, index);
}

Result<> SummaryCounter::noteChanged(Surveyor& store, const QList<qint64>& ids)
{
    TRY(setTailApart(store));
    for (qsizetype index = 1; index < m_summary.slices.size(); ++index) {
        const Slice& slice = *m_summary.slices[index];
        QSet<qint64> followed;
        for (const Tally& claim : slice.claims) {
            if (follows(slice, claim))
                followed << claim.ids.low;
        }
        if (std::ranges::any_of(ids, [&](qint64 id) { return slice.ids.contains(id) && !followed.contains(id); }))
            TRY(recountSlice(store, index));
    }
    TRY(refresh(store));
    return countOutsideRows(store, m_summary);
}

} // namespace ledgerdesk
