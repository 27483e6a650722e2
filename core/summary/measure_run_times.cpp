#include "core/summary/measure_run_times.h"

#include "core/base/lists.h"
#include "core/store/ranges.h"

#include <mutex>

namespace ledgerdesk {

namespace {

/// The starts of the buckets in which the span has done runs, so that a long chart does not make every query long.
QList<Instant> startsIn(const Summary& summary, IdSpan span, const QList<Instant>& starts)
{
    Instant first = Instant::max();
    Instant last = Instant::min();
    summary.each(summary.scope, [&](const Slice&, const Tally& tally) {
        if (tally.bucket != undated && tally.ids.low <= span.high && tally.ids.high >= span.low) {
            first = std::min(first, tally.bucket);
            last = std::max(last, tally.bucket);
        }
    });
    const qsizetype low = std::max<qsizetype>(std::ranges::upper_bound(starts, first) - starts.begin() - 1, 0);
    return last < first ? QList<Instant>()
                        : starts.mid(low, std::ranges::upper_bound(starts, last) - starts.begin() - low);
}

template <class Key, class Map>
void addRunTimes(Map& times, const Key& key, const Durations& durations)
{
    if (const std::optional<RunTimes> measured = runTimesOf(durations))
        times[key] = *measured;
}

} // namespace

Result<RunTimeFigures> measureRunTimes(Surveyor& store, const Summary& summary, const Filter& filter,
                                       const QList<Bucket>& buckets)
{
    RunTimeFigures figures;
    if (!store.ledger().mapping.recordsDurations() || !filter.admits(State::Done))
        return figures;

    const QList<IdSpan> spans = summary.spansHolding(filter);
    const QList<Instant> allStarts = listOf(buckets, &Bucket::start);
    std::mutex mutex;
    DurationsByWorkflow byWorkflow;
    QMap<Instant, Durations> byBucket;
    TRY(onTwoConnections(store, spans.size(), [&](Surveyor& worker, qsizetype index) -> Result<> {
        const DurationQuery query{.ids = {spans[index]}, .filter = filter, .isFine = true};
        const QList<Instant> starts = startsIn(summary, spans[index], allStarts);
        const DurationsByWorkflow named = TRY(worker.durations(query));
        const QList<Durations> dated =
            starts.isEmpty() ? QList<Durations>() : TRY(worker.durationsOverTime(query, starts));
        const std::scoped_lock lock(mutex);
        for (const auto& [workflow, durations] : named.asKeyValueRange())
            addUp(byWorkflow[workflow], durations);
        for (const auto& [start, durations] : std::views::zip(starts, dated))
            addUp(byBucket[start], durations);
        return {};
    }));

    Durations all;
    for (const auto& [workflow, durations] : std::as_const(byWorkflow).asKeyValueRange()) {
        addUp(all, durations);
        addRunTimes(figures.byWorkflow, workflow, durations);
    }
    for (const auto& [start, durations] : std::as_const(byBucket).asKeyValueRange())
        addRunTimes(figures.byBucket, start, durations);
    figures.total = runTimesOf(all);
    return figures;
}

} // namespace ledgerdesk
