#include "core/service/counting.h"

#include "core/base/lists.h"
#include "core/mapping/examine.h"
#include "core/mapping/heartbeats.h"
#include "core/model/rules/rules.h"
#include "core/service/opening.h"
#include "core/service/stores.h"
#include "core/summary/pager.h"
#include "core/summary/summary_counter.h"

#include <ranges>

namespace ledgerdesk {

namespace {

constexpr qsizetype mostClaims = 5000;

Result<Runs> withSiblings(Store& store, const QList<RunRef>& runs)
{
    Runs rows;
    for (const CurrentRun& current : TRY(store.currentRuns(runs, {Detail::Bounded})))
        rows << current.matches << current.siblings;
    return rows;
}

/// Those that the count met, the stuck ones first, found again without a scan where that can be done.
Result<Runs> claimsIn(Store& store, const Summary& summary)
{
    const Ledger& ledger = store.ledger();
    QList<Tally> tallies;
    qint64 rows = 0;
    QList<RunRef> refs;
    for (const bool stuck : {true, false}) {
        summary.each({.states = {State::Pending}}, [&](const Slice& slice, const Tally& tally) {
            if ((summary.now > tally.stuckFrom) != stuck || rows >= mostClaims)
                return;
            tallies << tally;
            rows += tally.rows;
            if (const Row identity = slice.identities.value(tally.ids.low); !identity.isEmpty())
                refs << RunRef{identity, identity};
        });
    }
    if (rows == 0)
        return Runs();
    Runs claims;
    if (refs.size() < rows) {
        const bool isRanged = !ledger.table.rangeColumn().isEmpty();
        claims = TRY(
            store.page({.filter = {.states = {State::Pending}, .stuck = summary.rows({.stuck = true}) >= mostClaims},
                        .limit = mostClaims + 1,
                        .detail = Detail::Bounded,
                        .withDuplicates = false,
                        .within = isRanged ? std::optional(spansOf(tallies)) : std::nullopt}));
    } else {
        for (const CurrentRun& current :
             TRY(store.currentRuns(refs, {.detail = Detail::Bounded, .withSiblings = false})))
            claims << current.matches;
    }
    return ledger.table.isUnique(ledger.mapping.key)
               ? claims
               : withSiblings(store, listOf(claims, [](const Run& run) { return refOf(run); }));
}

/// Rows that are unlike all of those and of the sample's. Where one kind fills a page it may hide others, so it is then
/// left out.
Result<Runs> unusualRows(Ledger ledger, const Runs& seen, Instant now, const std::stop_token& stop)
{
    ledger.sample << listOf(seen, &Run::row);
    constexpr qsizetype pageRows = 200;
    constexpr qsizetype mostPages = 4;
    Runs found;
    while (const std::optional<Mapping> unusual = mappingOfUnusualRows(ledger, now)) {
        Ledger searched = ledger;
        searched.mapping = *unusual;
        const Runs page = TRY(makeStore(searched, stop)
                                  ->page({.filter = {.states = {State::Pending}},
                                          .limit = pageRows,
                                          .detail = Detail::Bounded,
                                          .withDuplicates = false}));
        found << page;
        if (page.size() < pageRows || found.size() >= pageRows * mostPages)
            break;
        ledger.sample << listOf(page, &Run::row);
    }
    return found;
}

/// A guess is held against them all. A library's are looked at only if some can never be called stuck.
bool claimsNeedALook(const Ledger& ledger, const Summary& summary)
{
    bool hasAgeless = false;
    if (ledger.mapping.basis == Basis::Library)
        summary.each({.states = {State::Pending}},
                     [&](const Slice&, const Tally& tally) { hasAgeless |= tally.stuckFrom == Instant::max(); });
    return ledger.definition.holds == Holds::Runs && (ledger.mapping.isOpenToDoubt() || hasAgeless);
}

} // namespace

Result<Counted> countLedger(const Ledger& ledger, const Filter& scope, const Zone& viewer, const std::stop_token& stop)
{
    const std::unique_ptr<Store> store = makeStore(ledger, stop);
    SummaryCounter counter(scope, grainFor(viewer, ledger.naiveZone));
    TRY(counter.countAll(*store));
    const Ledger again = TRY(lookAgain(*store, store->ledger(), counter.summary()));
    if (again.mapping.states != ledger.mapping.states || again.mapping.heartbeats != ledger.mapping.heartbeats)
        return countLedger(again, scope, viewer, stop);
    return Counted{again, counter.summary()};
}

bool needsAnotherLook(const Ledger& ledger, const Summary& summary)
{
    return missedWords(ledger, summary.stateWords()) || claimsNeedALook(ledger, summary);
}

Result<Ledger> lookAgain(Store& store, const Ledger& ledger, const Summary& summary)
{
    Ledger again = ledger;
    Runs more;
    if (const QStringList words = summary.stateWords(); missedWords(ledger, words)) {
        again = TRY(openLedger(ledger.definition, {.moreWords = ledger.knownWords + words, .stop = store.stop()}));
        if (again.mapping.states != ledger.mapping.states)
            return again;
        again.thresholds = ledger.thresholds;
        again.mapping.heartbeats = ledger.mapping.heartbeats;
        more << TRY(readPage(
            store, summary,
            {.filter = {.states = {State::Other}}, .limit = 200, .detail = Detail::Bounded, .withDuplicates = false}));
    } else if (!needsAnotherLook(ledger, summary)) {
        return again;
    }
    if (claimsNeedALook(again, summary)) {
        more << TRY(claimsIn(store, summary));
        const qint64 claims = summary.rows({.states = {State::Pending}});
        if (claims > mostClaims || (again.mapping.states.isEmpty() && !again.sawAllRows))
            more = TRY(unusualRows(again, more, summary.now, store.stop())) + more;
    }
    TRY(examine(store, again, more, summary.now));
    return again;
}

Result<> holdAgainst(Store& store, const Plan& plan)
{
    Ledger again = store.ledger();
    if (!again.mapping.isOpenToDoubt() || again.definition.holds != Holds::Runs)
        return {};
    QList<RunRef> runs;
    for (const Step& step : plan.steps | std::views::stride(plan.steps.size() / mostClaims + 1)) {
        if (step.version)
            runs << step.run;
    }
    if (runs.isEmpty())
        return {};
    again.thresholds = plan.thresholds;
    Runs rows = TRY(withSiblings(store, runs));
    if (plan.steps.size() >= mostClaims)
        rows = TRY(unusualRows(again, rows, plan.madeAt, store.stop())) + rows;
    TRY(examine(store, again, rows, plan.madeAt));
    for (const Action action : plan.actions)
        TRY(checkAnswers(again, action));
    // The plan was made without it, and so may free a claim that it keeps alive.
    if (again.mapping.heartbeats != store.ledger().mapping.heartbeats)
        return fail(waitFor(*std::ranges::find(again.doubts, idOf(again.mapping.heartbeats.last()), &Doubt::id)));
    return {};
}

} // namespace ledgerdesk
