#include "core/model/tally.h"

#include <ranges>

namespace ledgerdesk {

int Slice::indexOf(const QString& workflow, QHash<QString, int>& known)
{
    for (auto index = static_cast<int>(known.size()); index < workflows.size(); ++index)
        known.insert(workflows[index], index);
    const auto found = known.constFind(workflow);
    if (found != known.cend())
        return *found;
    workflows << workflow;
    return static_cast<int>(workflows.size()) - 1;
}

qint64 rowsIn(const QList<Tally>& tallies)
{
    return std::ranges::fold_left(tallies | std::views::transform(&Tally::rows), qint64{0}, std::plus());
}

QList<IdSpan> spansOf(const QList<Tally>& tallies)
{
    QList<IdSpan> pieces;
    for (const Tally& tally : tallies) {
        // One or two rows are just their lowest and highest id.
        if (tally.rows > 2)
            pieces << tally.ids;
        else
            pieces << IdSpan{tally.ids.low, tally.ids.low} << IdSpan{tally.ids.high, tally.ids.high};
    }
    std::ranges::sort(pieces, {}, &IdSpan::low);
    QList<IdSpan> spans;
    for (const IdSpan& piece : pieces) {
        if (!spans.isEmpty() && (piece.low <= spans.last().high || piece.low - 1 == spans.last().high))
            spans.last().high = std::max(spans.last().high, piece.high);
        else
            spans << piece;
    }
    constexpr qsizetype mostRanges = 50;
    constexpr qsizetype mostSpans = 20'000;
    const qsizetype ranges = std::ranges::count_if(spans, [](const IdSpan& span) { return span.low != span.high; });
    if (ranges > mostRanges || spans.size() > mostSpans)
        return {{spans.first().low, spans.last().high}};
    return spans;
}

} // namespace ledgerdesk
