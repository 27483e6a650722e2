#include "core/discover/open.h"

#include "core/discover/explorer.h"
#include "core/discover/propose_rewrites.h"
#include "core/summary/measure_thresholds.h"

namespace ledgerdesk {

Result<QList<Candidate>> listTables(const Address& address, const std::stop_token& stop)
{
    return explorerFor(address).candidates(address, stop);
}

Result<Ledger> openLedger(const Definition& definition, const OpenOptions& options)
{
    const std::unique_ptr<Store> store = TRY(explorerFor(definition.address).open(definition, options));
    Ledger ledger = store->ledger();
    // Only runs have a usual duration, or workers whose habits a repair should follow.
    const Runs recent = definition.holds == Holds::Runs || !ledger.table.schemaless
                            ? TRY(store->recent(definition.holds == Holds::Runs ? recentRuns : 1))
                            : Runs();
    ledger.thresholds = thresholdsOfRecent(*store, recent);
    for (const TimeColumn& time : ledger.mapping.times) {
        if (ledger.timeExample.isEmpty() && !time.isEpoch() && !recent.isEmpty())
            ledger.timeExample = recent.first().row[ledger.table.indexOf(time.column)].text;
    }
    QMap<Rewrite, QList<Assignment>> rewrites = proposeRewrites(ledger.table, ledger.mapping, recent);
    rewrites.insert(ledger.mapping.rewrites);
    ledger.mapping.rewrites = rewrites;
    return ledger;
}

bool missedWords(const Ledger& ledger, const QStringList& words)
{
    // Past this many it is no column of states, and learning more of them would never end.
    constexpr qsizetype mostWords = 100;
    return ledger.proposedFrom && ledger.proposedFrom->size() < mostWords &&
           std::ranges::any_of(
               words, [&](const QString& word) { return !ledger.proposedFrom->contains(word, Qt::CaseInsensitive); });
}

Definition confirmed(const Ledger& ledger)
{
    Definition definition = ledger.definition;
    definition.mapping = ledger.mapping;
    definition.useIdGaps = false;
    definition.given = {};
    definition.contradiction.clear();
    return definition;
}

} // namespace ledgerdesk
