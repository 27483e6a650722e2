#include "core/summary/narrowing.h"

#include "core/summary/summary_counter.h"

namespace ledgerdesk {

Result<QStringList> indexAdvice(Surveyor& store, const Summary& summary)
{
    constexpr qint64 large = 500'000;
    return summary.rows(summary.scope) < large || !store.table() ? QStringList() : store.table()->helpfulIndexes();
}

QList<IdSpan> spansHoldingDuplicates(const Summary& whole, Filter filter)
{
    if (!whole.slices.isEmpty() && whole.slices.last()->arrivals)
        filter.since.reset();
    return whole.spansHolding(filter);
}

Result<Summary> summaryFor(Surveyor& store, const Summary& whole, const Filter& filter)
{
    if (!filter.looksAtText() && whole.widened(filter) == filter &&
        (whole.splitsByWorkflow() || (!filter.hasTimeRange() && !filter.workflow)))
        return whole;
    SummaryCounter counter(filter, whole.grain);
    TRY(counter.countWithin(store, spansHoldingDuplicates(whole, filter)));
    return counter.summary();
}

} // namespace ledgerdesk
