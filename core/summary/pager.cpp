#include "core/summary/pager.h"

#include "core/store/ranges.h"
#include "core/store/read_in_parts.h"
#include "core/summary/measure_thresholds.h"
#include "core/summary/summary_counter.h"

namespace ledgerdesk {

namespace {

/// With no ids to bound a read, those of the claims spare it a scan. Nothing unless the summary has them all.
std::optional<QList<Row>> identitiesOfClaims(const Summary& summary, const PageQuery& query)
{
    constexpr qsizetype mostNamed = 5000;
    // A claim that is newer than the summary is not stuck yet.
    const bool isOfKnownClaims = query.filter.stuck || (query.mayLag && query.filter.states == QList{State::Pending});
    const Filter pending{.states = {State::Pending}};
    if (!isOfKnownClaims || query.afresh || summary.bounded || !summary.isComplete() || summary.scope != Filter())
        return std::nullopt;
    const qint64 claims = summary.rows(pending);
    if (claims > mostNamed || summary.rows({}) <= fewRows)
        return std::nullopt;
    QList<Row> identities;
    summary.each(pending, [&](const Slice& slice, const Tally& claim) {
        if (slice.identities.contains(claim.ids.low))
            identities << slice.identities[claim.ids.low];
    });
    return identities.size() == claims ? std::optional(identities) : std::nullopt;
}

/// Before any count, the runs that opening found to be the newest. Nothing if some have gone.
Result<Runs> readNewestAtOpening(Surveyor& store, PageQuery query)
{
    const QList<Row>& newest = store.ledger().newest;
    if (!query.mayLag || query.after || query.filter != Filter() || newest.size() < query.limit)
        return Runs();
    query.filter.found = newest.first(query.limit);
    const Runs runs = TRY(store.page(query));
    return runs.size() == query.limit ? runs : Runs();
}

/// From where the summary has those runs, if they are all still there, and otherwise by a scan.
Result<Runs> readWhereCounted(Surveyor& store, const Summary& summary, PageQuery query)
{
    Filter counted = query.filter;
    counted.since = std::max(counted.since, query.notBefore);
    if (query.after) {
        const Instant end = *summary.widened({.until = query.after->bucket + 1ms}).until;
        counted.until = std::min(counted.until.value_or(end), end);
    }
    counted = summary.widened(counted);
    const std::optional<IdSpan> places = summary.placesHolding(counted);
    if (query.mayLag && places && counted.since && !counted.judgesClaims() && summary.isComplete()) {
        query.whereabouts = Whereabouts{counted, *places, summary.rows(counted)};
        if (Runs runs = TRY(store.page(query)); !runs.isEmpty())
            return runs;
        query.whereabouts.reset();
    }
    return store.page(query);
}

QSet<QString> workflowsOfClaims(const Runs& runs)
{
    QSet<QString> workflows;
    for (const Run& run : runs) {
        if (run.state == State::Pending)
            workflows << run.workflow;
    }
    return workflows;
}

Result<Runs> readUnfinishedFirst(Surveyor& store, const Summary& summary, PageQuery query)
{
    query.unfinishedFirst = false;
    const Filter whole = query.filter;
    Runs runs;
    for (const bool finished : {false, true}) {
        query.filter = withStatesAmong(whole, finished);
        if (query.filter.states.isEmpty() || runs.size() == query.limit ||
            (!finished && query.after && query.after->isAmongFinished))
            continue;
        PageQuery part = query;
        part.limit -= runs.size();
        if (part.after && part.after->isAmongFinished != finished)
            part.after.reset();
        for (Run& run : TRY(readPage(store, summary, part))) {
            run.position.isAmongFinished = finished;
            runs << run;
        }
    }
    return runs;
}

} // namespace

Result<Runs> readPage(Surveyor& store, const Summary& summary, PageQuery query)
{
    if (query.unfinishedFirst)
        return readUnfinishedFirst(store, summary, query);
    if (const std::optional<QList<Row>> claims = identitiesOfClaims(summary, query)) {
        query.filter.found = claims;
        return store.page(query);
    }
    // A search may match anywhere, but a run that is not finished is where the summary has one, or is new.
    if (query.filter.looksInRows() && summary.isComplete() && summary.bounded && !query.filter.admits(State::Done)) {
        QList<Tally> tallies{{.rows = std::numeric_limits<qint64>::max(), .ids = summary.slices.first()->ids}};
        Filter unfinished = query.filter.scope();
        unfinished.states = withStatesAmong(query.filter, false).states;
        summary.each(unfinished, [&](const Slice&, const Tally& tally) { tallies << tally; });
        query.within = query.filter.admits(State::Duplicate) ? std::nullopt : std::optional(spansOf(tallies));
    }
    if (Runs newest = summary.slices.isEmpty() ? TRY(readNewestAtOpening(store, query)) : Runs(); !newest.isEmpty())
        return newest;
    if (summary.slices.isEmpty() || query.filter.isSearch() || (query.after && query.after->bucket == undated))
        return store.page(query);

    // An unreadable time may sort anywhere, so those rows are in every read.
    QList<Tally> always{{.rows = std::numeric_limits<qint64>::max(), .ids = summary.slices.first()->ids}};
    QList<const Tally*> tallies;
    summary.each(query.filter, [&](const Slice&, const Tally& tally) {
        if (tally.bucket == undated)
            always << tally;
        else if (!query.after || tally.bucket <= query.after->bucket)
            tallies << &tally;
    });
    const auto older = [](const Tally* a, const Tally* b) { return a->bucket < b->bucket; };
    std::ranges::make_heap(tallies, older);

    const qint64 limit = query.limit;
    Runs runs;
    for (qint64 margin = 1;; margin *= 4) {
        QList<Tally> chunk = always;
        Instant bucket = undated;
        for (qint64 rows = 0;
             !tallies.isEmpty() && (rows < query.limit * margin || tallies.first()->bucket == bucket);) {
            std::ranges::pop_heap(tallies, older);
            chunk << *tallies.takeLast();
            bucket = chunk.last().bucket;
            // Some of the position's own bucket has been passed already.
            rows += query.after && bucket + summary.grain > query.after->bucket ? 0 : chunk.last().rows;
        }
        if (summary.bounded) // Without ids it may still be a scan, but one with next to nothing to sort.
            query.within = spansOf(chunk);
        query.notBefore = tallies.isEmpty() ? std::nullopt : std::optional(bucket);
        runs << TRY(summary.bounded ? store.page(query) : readWhereCounted(store, summary, query));
        if (runs.size() >= limit || tallies.isEmpty())
            return runs;
        query.limit = limit - runs.size();
        if (!runs.isEmpty())
            query.after = runs.last().position;
    }
}

Result<> eachPage(Surveyor& store, PageQuery query, const std::function<void(const Runs&)>& take)
{
    const bool ranged = !store.ledger().table.rangeColumn().isEmpty();
    SummaryCounter counter({}, grainFor({}, store.ledger().naiveZone));
    if (query.filter.judgesClaims())
        TRY(measureThresholdsFor(store, query.filter));
    ThresholdMeter meter(store.ledger().thresholds);
    for (qint64 left = query.limit; left > 0; left -= query.limit) {
        query.limit = std::min<qint64>(left, ranged ? 5'000 : 50'000);
        const Runs runs = TRY(readPage(store, counter.summary(), query));
        if (const QSet<QString> workflows = workflowsOfClaims(runs);
            !query.filter.judgesClaims() && !workflows.isEmpty())
            TRY(meter.measure(store, workflows));
        if (query.detail != Detail::Bounded)
            take(runs);
        else
            TRY(eachUncut(store, runs, [&](const Run& run) {
                take({run});
                return Result<>();
            }));
        if (runs.size() < query.limit)
            break;
        query.after = runs.last().position;
        // One count is cheaper than a scan for each further page.
        if (ranged && left > query.limit && !query.filter.isSearch() && !counter.summary().isComplete())
            TRY(counter.countAll(store));
    }
    return {};
}

} // namespace ledgerdesk
