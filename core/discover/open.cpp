#include "core/discover/open.h"

#include "core/discover/explorer.h"
#include "core/discover/propose_rewrites.h"

namespace ledgerdesk {

namespace {

constexpr qint64 recentRuns = 1000;

Result<Threshold> thresholdFrom(Store& store, const Runs& recent)
{
    const Ledger& ledger = store.ledger();
    Threshold threshold{ledger.definition.answers.stuckAfter};
    const bool endsAreRecorded = !ledger.mapping.timeColumns(TimeRole::Finished).isEmpty() ||
                                 !ledger.mapping.timeColumns(TimeRole::Updated).isEmpty();
    if (!endsAreRecorded || ledger.mapping.times.size() < 2)
        return threshold;
    QMultiHash<QString, Duration> took;
    QStringList slow;
    for (const Run& run : recent) {
        const std::optional<Instant> start = run.claimed ? run.claimed : run.firstSeen;
        // A duplicate may have moved the time of the last update.
        const std::optional<Instant> end = run.finished         ? run.finished
                                           : run.duplicates > 0 ? std::nullopt
                                                                : run.signs.lastSign;
        if (run.state != State::Done || !start || !end || *end < *start)
            continue;
        took.insert(run.bareKey(), *end - *start);
        if (*end - *start > 1min)
            slow << run.bareKey();
    }
    // A run that was marked done by hand did not take that long. A role that cannot read the audit errs on the long
    // side.
    if (!slow.isEmpty()) {
        for (const AuditEntry& entry :
             store.audit({.keys = slow, .withImages = false, .limit = recentRuns * 10}).value_or(AuditEntries()))
            took.remove(entry.bareKey);
    }
    threshold.healthy = healthyDuration(took.values());
    return threshold;
}

} // namespace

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
    ledger.threshold = TRY(thresholdFrom(*store, recent));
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

Result<Threshold> measureThreshold(Store& store)
{
    return thresholdFrom(store, TRY(store.recent(recentRuns)));
}

Definition confirmed(const Ledger& ledger)
{
    Definition definition = ledger.definition;
    definition.mapping = ledger.mapping;
    definition.useIdGaps = false;
    return definition;
}

} // namespace ledgerdesk
