#include "core/model/summary.h"

#include "core/base/lists.h"

#include <QSet>

namespace ledgerdesk {

namespace {

QStringList gather(const Summary& summary, QStringList Slice::* part)
{
    QSet<QString> all;
    for (const auto& slice : summary.slices) {
        for (const QString& text : (*slice).*part)
            all << text;
    }
    QStringList sorted = all.values();
    sorted.sort(Qt::CaseInsensitive);
    return sorted;
}

} // namespace

bool Summary::answers(const Filter& filter) const
{
    return filter.workflow == scope.workflow || (!scope.workflow && splitsByWorkflow());
}

bool Summary::splitsByWorkflow() const
{
    const auto split = [](const auto& slice) { return !slice->byWorkflow; };
    return std::ranges::all_of(slices, split) && std::ranges::all_of(duplicateSlices(), split);
}

QList<const Slice*> Summary::duplicateSlices() const
{
    QList<const Slice*> found = listOf(slices, [](const auto& slice) { return slice->arrivals.get(); }) << logged.get();
    found.removeAll(nullptr);
    return found;
}

Filter Summary::widened(Filter filter) const
{
    if (filter.since)
        *filter.since -= filter.since->time_since_epoch() % grain;
    if (filter.until)
        *filter.until += (grain - filter.until->time_since_epoch() % grain) % grain;
    return filter;
}

QList<IdSpan> Summary::spansHolding(const Filter& filter) const
{
    if (!bounded || !filter.keys.isEmpty())
        return {IdSpan()};
    const Filter wide = widened(filter);
    QList<IdSpan> spans{slices.first()->ids}; // Where new rows arrive.
    for (const auto& slice : slices.sliced(1)) {
        std::optional<IdSpan> held;
        for (const QList<Tally>* tallies : {&slice->settled, &slice->claims}) {
            eachIn(*slice, *tallies, wide,
                   [&](const Slice&, const Tally& tally) { held = tally.ids.with(held.value_or(tally.ids)); });
        }
        if (held)
            spans << *held;
    }
    return spans;
}

std::optional<IdSpan> Summary::placesHolding(const Filter& filter) const
{
    const Filter wide = widened(filter);
    std::optional<IdSpan> held;
    for (const auto& slice : slices) {
        for (const auto& [bucket, places] : slice->places.asKeyValueRange()) {
            if (wide.admitsTime(bucket))
                held = places.with(held.value_or(places));
        }
    }
    return held;
}

qint64 Summary::rows(const Filter& filter) const
{
    qint64 rows = 0;
    each(filter, [&](const Slice&, const Tally& tally) { rows += tally.rows; });
    return rows;
}

Instant Summary::oldestCount() const
{
    Instant oldest = logged ? logged->countedAt : now;
    for (const auto& slice : slices)
        oldest = std::min(oldest, slice->countedAt);
    return oldest;
}

QStringList Summary::stateWords() const
{
    return gather(*this, &Slice::stateWords);
}

QStringList Summary::workflows() const
{
    return gather(*this, &Slice::workflows);
}

Duration grainFor(const Zone& viewer, const Zone& stored)
{
    return viewer.keepsWholeHours() && stored.keepsWholeHours() ? Duration(1h) : Duration(15min);
}

} // namespace ledgerdesk
