#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/repair/plan.h"

#include <QSet>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

QString whatHappensNext(Action action, std::optional<ReleaseBy> method)
{
    if (action == Action::MarkDone)
        return tr("Later deliveries of these keys will be dropped as duplicates. Mark a run done only if its work "
                  "really happened.");
    if (action == Action::MarkFailed)
        return method == ReleaseBy::Failed ? tr("In this ledger a failed key is free: its next delivery will run. "
                                                "ledgerdesk does not resend anything.")
                                           : tr("These keys stay in the ledger as failed. If your workflow retries "
                                                "failed keys, they will run again.");
    if (method == ReleaseBy::Queued)
        return tr("A worker will pick these runs up again by itself.");
    return tr("The next delivery of these keys will run; ledgerdesk does not resend them.");
}

void addNotesOnClues(Plan& plan, const Ledger& ledger)
{
    for (const Related& related : ledger.definition.around.related) {
        const qint64 found = std::ranges::count_if(plan.steps, [&](const Step& step) {
            return std::ranges::any_of(
                step.clues, [&](const Clue& clue) { return clue.title == related.title() && clue.suggestsEffect; });
        });
        if (found > 0)
            plan.notes
                << tr("For %1, %2 has a row: the work may have happened.").arg(plan.counted(found), related.title());
    }
    if (!ledger.executionColumn.isEmpty() && plan.action != Action::MarkDone && plan.holds == Holds::Runs)
        plan.notes << tr("A retry in n8n skips the claim. Retry there or release here, never both.");
}

Step missingStep(const RunRef& run, Reason reason)
{
    return {.run = run, .verdict = {Permission::Refused, reason}};
}

Result<Plan> finishPlan(Store& store, Plan plan, const QList<RunRef>& runs, const Filter& filter = {})
{
    const Ledger& ledger = store.ledger();
    const Versions versions(ledger, plan.action);
    Circumstances circumstances = ledger.circumstances(plan.madeAt);
    circumstances.threshold = plan.threshold;
    const bool deletes = plan.deletes;
    const bool wholeRows = ledger.definition.around.needsWholeRows();
    const QSet<Row> planned = setOf(runs, &RunRef::identity);

    QList<Step> steps;
    qint64 usedUp = 0;
    qint64 stillBlocked = 0;
    const qsizetype atOnce = wholeRows ? 200 : 10'000;
    for (qsizetype first = 0; first < runs.size(); first += atOnce) {
        const QList<Standing> standings =
            TRY(store.standings(runs.mid(first, atOnce), wholeRows ? Detail::Whole : Detail::Brief, deletes));
        const QList<Clues> clues = TRY(gatherClues(store, standings));
        for (qsizetype i = 0; i < standings.size(); ++i) {
            const Standing& standing = standings[i];
            if (standing.matches.isEmpty()) {
                steps << missingStep(runs[first + i], Reason::Gone);
                continue;
            }
            const Run& run = standing.matches.first();
            // Since it was listed, its row number may have passed to another key, or it may have left the filter.
            const bool asListed = run.keyCells == runs[first + i].keyCells && filter.admits(run.state);
            const Verdict verdict = asListed ? judgeStanding(plan.action, standing, circumstances)
                                             : Verdict{Permission::Refused, Reason::Moved};
            steps << Step{runs[first + i],      run.id,  run.workflow,   run.state, run.signs.lastSign,
                          versions.of(run.row), verdict, run.storedState};
            steps.last().clues = clues[i];
            if (!verdict.permits(runs.size() == 1))
                continue;

            usedUp += run.attemptsUsedUp ? 1 : 0;
            stillBlocked += std::ranges::any_of(standing.siblings,
                                                [&](const Run& other) { return !planned.contains(other.identity); })
                                ? 1
                                : 0;
        }
    }
    plan.steps = steps + plan.steps;

    if (plan.holds == Holds::Locks) {
        plan.notes << tr(
            "The next worker to ask will get the lock. If its holder is still at work, the two will run at once.");
    } else {
        plan.notes << whatHappensNext(plan.action, plan.releaseBy);
        if (plan.action != Action::MarkDone)
            plan.notes << tr(
                "The ledger cannot show whether the work already happened. If it did, running it again repeats it.");
    }
    addNotesOnClues(plan, ledger);
    if (usedUp > 0 && plan.action == Action::Release && !deletes)
        plan.notes << tr("For %1, attempts are used up, so this frees nothing.").arg(countedRuns(usedUp));
    if (stillBlocked > 0 && plan.action == Action::Release)
        plan.notes << tr("For %1, other rows have the same key and may still block it.").arg(countedRuns(stillBlocked));
    if (plan.threshold.set && *plan.threshold.set < plan.threshold.automatic() && !plan.threshold.healthy)
        plan.notes << tr("This ledger does not show how long healthy runs take, so nothing checks that the threshold "
                         "is long enough.");
    return withStatement(store, std::move(plan));
}

} // namespace

Result<Plan> planRepair(Store& store, Action action, const Filter& filter)
{
    Plan plan = TRY(beginPlan(store, action));
    QList<RunRef> refs;
    QSet<QString> found;
    const Runs runs =
        TRY(store.page({.filter = filter, .limit = mostRunsInPlan + 1, .withDuplicates = false, .afresh = true}));
    if (runs.size() > mostRunsInPlan)
        return fail(
            Kind::Refused,
            tr("More than %1 match. Narrow the filter, and repair them in parts.").arg(countedRuns(mostRunsInPlan)));
    for (const Run& run : runs) {
        refs << refOf(run);
        if (!filter.keys.isEmpty())
            found << run.key() << run.bareKey();
    }
    for (const QString& key : filter.keys) {
        if (!found.contains(key))
            plan.steps << missingStep({{}, {Cell::ofText(key)}}, Reason::KeyNotFound);
        found << key;
    }
    return finishPlan(store, std::move(plan), refs, filter);
}

Result<Plan> planRepair(Store& store, Action action, const QList<RunRef>& selection)
{
    return finishPlan(store, TRY(beginPlan(store, action)), selection);
}

} // namespace ledgerdesk
