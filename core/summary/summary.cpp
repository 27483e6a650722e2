#include "core/summary/summary.h"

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
    if (filter.workflow == scope.workflow)
        return true;
    const auto split = [](const std::shared_ptr<const Slice>& slice) { return !slice || !slice->byWorkflow; };
    return !scope.workflow && std::ranges::all_of(slices, split) && split(logged);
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
