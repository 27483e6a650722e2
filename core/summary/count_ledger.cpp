#include "core/summary/count_ledger.h"

#include "core/summary/census.h"

namespace ledgerdesk {

Result<QStringList> indexAdvice(Store& store, const Summary& summary)
{
    constexpr qint64 large = 500'000;
    qint64 rows = 0;
    summary.each(summary.scope, [&](const Slice&, const Tally& tally) { rows += tally.rows; });
    return rows < large ? QStringList() : store.helpfulIndexes();
}

Result<Summary> summaryFor(Store& store, const Summary& whole, const Filter& filter)
{
    if (!filter.looksAtText() && whole.widened(filter) == filter &&
        (whole.splitsByWorkflow() || (!filter.hasTimeRange() && !filter.workflow)))
        return whole;
    Census census(filter, whole.grain);
    TRY(census.countWithin(store, whole.spansHolding(filter)));
    return census.summary();
}

Result<Counted> countLedger(const Ledger& ledger, const Filter& scope, const Zone& viewer, const std::stop_token& stop)
{
    const auto count = [&](const Ledger& opened) -> Result<Counted> {
        const std::unique_ptr<Store> store = makeStore(opened, stop);
        Census census(scope, grainFor(viewer, opened.naiveZone));
        TRY(census.countAll(*store));
        return Counted{store->ledger(), census.summary()};
    };
    Counted counted = TRY(count(ledger));
    const QStringList words = counted.summary.stateWords();
    if (!missedWords(ledger, words))
        return counted;
    const Ledger wiser = TRY(openLedger(ledger.definition, {.moreWords = words, .stop = stop}));
    return wiser.mapping.states == ledger.mapping.states ? Result<Counted>(counted) : count(wiser);
}

} // namespace ledgerdesk
