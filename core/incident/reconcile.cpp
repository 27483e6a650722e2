#include "core/incident/reconcile.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/incident/judge.h"
#include "core/incident/sightings.h"
#include "core/model/rules/rules.h"
#include "core/repair/plan_runs.h"
#include "core/repair/planning.h"
#include "core/summary/measure_thresholds.h"

#include <future>

namespace ledgerdesk {

namespace {

Result<Grounds> completed(Grounds grounds, const Integrations& integrations)
{
    if (grounds.file.isEmpty()) {
        if (grounds.sources.isEmpty())
            grounds.sources = integrations.related;
        if (grounds.sources.isEmpty() && !integrations.n8n)
            return fail(Error::Kind::Usage, tr("There is nothing to judge by. Give a provider's CSV, or name a table "
                                               "under [[related]] in the ledger file."));
        return grounds;
    }

    if (grounds.sources.isEmpty())
        return fail(Error::Kind::Usage, tr("Say which column of %1 matches the runs.").arg(grounds.file));
    return grounds;
}

Result<Runs> unfinishedRuns(Store& store, const Filter& filter)
{
    TRY(measureThresholdsFor(store, {.stuck = true, .workflow = filter.workflow}, true));
    Filter unfinished = filter;
    unfinished.states = {State::Pending, State::Failed};
    // As in any release, failed runs are left out unless they are asked for.
    unfinished.states.removeIf(
        [&](State state) { return !filter.admits(state) || (state == State::Failed && !asksForFailed(filter)); });
    Runs runs;
    const auto keep = [&](const Run& run) {
        runs << run;
        runs.last().row = runs.last().position.values = {}; // Most of its size, and judging needs neither.
    };
    if (!unfinished.states.isEmpty())
        TRY(store.page({.filter = unfinished,
                        .limit = mostRunsInPlan + 1,
                        .withDuplicates = false,
                        .afresh = true,
                        .take = keep}));
    if (runs.size() > mostRunsInPlan)
        return fail(tooManyForAPlan());
    return runs;
}

} // namespace

Result<Plan> planReconciliation(Store& store, const Reconcile& request)
{
    const Ledger& ledger = store.ledger();
    TRY(checkAnswers(ledger, Action::MarkDone));
    Grounds grounds = TRY(completed(request.grounds, ledger.definition.integrations));
    std::future<Result<QString>> digest = std::async(
        std::launch::async, [file = grounds.file] { return file.isEmpty() ? QString() : digestOfFile(file); });
    Runs runs = TRY(unfinishedRuns(store, request.filter));
    const Verdicts verdicts = TRY(judgeRuns(store, runs, grounds));
    grounds.digest = TRY(digest.get());
    RepairSelected selection;
    QSet<QString> unmet = setOf(request.filter.keys);
    for (const Run& run : std::exchange(runs, {})) {
        const bool releases =
            verdicts.byIdentity[run.identity].effect == Effect::DidNotHappen && !needsNoRelease(ledger);
        selection[releases ? Action::Release : Action::MarkDone] << refOf(run);
        unmet.remove(run.key());
        unmet.remove(run.bareKey());
    }
    if (selection.isEmpty())
        selection[Action::MarkDone] = {};
    const JudgedRuns judged{request.filter, verdicts.byIdentity};
    Plan plan = TRY(planRepair(store, selection, &judged));
    plan.grounds = grounds;
    plan.oddities = verdicts.oddities;
    for (const QString& key : std::as_const(unmet)) {
        plan.steps << stepForMissing(Action::MarkDone, key);
        plan.steps.last().verdict.detail = tr("Only pending and failed runs are judged.");
    }
    return plan;
}

Result<Plan> judgedAgain(Store& store, Plan plan)
{
    if (!plan.grounds)
        return plan;
    if (!plan.grounds->file.isEmpty() && TRY(digestOfFile(plan.grounds->file)) != plan.grounds->digest)
        return fail(Error::Kind::Refused,
                    tr("%1 is not the file that this plan was made from.").arg(plan.grounds->file));
    QList<RunRef> refs = listOf(plan.steps, &Step::run);
    refs.removeIf([](const RunRef& run) { return run.identity.isEmpty(); });
    Runs runs;
    for (const CurrentRun& current : TRY(store.currentRuns(refs, {.withSiblings = false})))
        runs << current.matches;
    const Verdicts verdicts = TRY(judgeRuns(store, runs, *plan.grounds));
    plan.oddities = verdicts.oddities;
    for (Step& step : plan.steps) {
        const Judgement now = verdicts.byIdentity.value(step.run.identity);
        if (!plan.changes(step))
            continue;
        if (now.effect != (step.action == Action::Release ? Effect::DidNotHappen : Effect::Happened))
            step.verdict = {Permission::Refused, Reason::VerdictChanged, now.why};
        step.judgement = now;
    }
    return plan;
}

} // namespace ledgerdesk
