#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/health/checks.h"
#include "core/model/evidence.h"

#include <map>

namespace ledgerdesk {

namespace {

Findings findStuckClaims(const CheckContext& context)
{
    QStringList lines;
    qint64 stuck = 0;
    for (const WorkflowCounts& workflow : workflowsOf(context.summary, {.stuck = true})) {
        stuck += workflow.counts.stuck;
        const QString count = tr("%1: %2 stuck").arg(workflow.label(), formatCount(workflow.counts.stuck));
        lines << (workflow.oldestClaim ? tr("%1, the oldest silent for %2")
                                             .arg(count, formatAge(context.summary.now - *workflow.oldestClaim))
                                       : count);
    }
    if (stuck == 0)
        return {};
    return {
        {.id = "stuck-claims",
         .severity = Severity::Error,
         .message = counted(stuck, tr("%1 claim is stuck."), tr("%1 claims are stuck.")),
         .evidence = lines,
         .why = tr(
             "A stuck claim blocks its key: every new delivery is dropped as a duplicate, and the work is never done."),
         .fix =
             tr("For each, find out whether the work happened. Mark it done if it did, and release it if it did not."),
         .runs = Filter{.stuck = true},
         .size = stuck}};
}

Findings findStoppedWorkflows(const CheckContext& context)
{
    const Summary& summary = context.summary;
    // Ids tell the order of runs exactly. Without them, whole buckets must do.
    const bool byId = !context.ledger().table.rangeColumn().isEmpty();
    QHash<QString, qint64> lastEnded;
    for (const auto& slice : summary.slices) {
        if (!byId && slice->byWorkflow)
            return {};
        summary.eachIn(*slice, slice->byWorkflow.value_or(slice->settled), {.states = {State::Done, State::Failed}},
                       [&](const Slice&, const Tally& tally) {
                           const QString& name = slice->workflows[tally.workflow];
                           lastEnded[name] = std::max(lastEnded.value(name, IdSpan().low),
                                                      byId ? tally.ids.high : millis(tally.bucket));
                       });
    }
    struct Stall {
        qint64 claims = 0;
        Instant since = Instant::max();
    };
    std::map<QString, Stall> stalls;
    summary.each({.stuck = true}, [&](const Slice& slice, const Tally& claim) {
        const QString& name = slice.workflows[claim.workflow];
        if (!lastEnded.contains(name) || (byId ? claim.ids.low : millis(claim.bucket)) > lastEnded[name])
            stalls[name] = {stalls[name].claims + claim.rows,
                            std::min(stalls[name].since, claim.lastSign.value_or(claim.stuckFrom))};
    });
    std::erase_if(stalls, [](const std::pair<const QString, Stall>& stall) {
        return stall.second.claims < 3;
    }); // One or two are a crash.
    if (stalls.empty())
        return {};
    const QStringList lines = textsOf(stalls, [&](const auto& stall) {
        return tr("%1: of the runs claimed since %2, none has ended and %3 are stuck")
            .arg(WorkflowCounts{stall.first}.label(), context.zone.format(stall.second.since),
                 formatCount(stall.second.claims));
    });
    return {{.id = "workflow-stopped",
             .severity = Severity::Error,
             .message = counted(lines.size(), tr("%1 workflow has stopped finishing its runs."),
                                tr("%1 workflows have stopped finishing their runs.")),
             .evidence = lines,
             .why = tr("This is no single crash: every new run will get stuck too, released ones included. If only the "
                       "step that marks runs done is broken, their work has happened."),
             .fix = tr("Look at what changed in the workflow at that time, and mend it before you release anything."),
             .runs = Filter{.stuck = true,
                            .workflow = stalls.size() == 1 ? std::optional(stalls.begin()->first) : std::nullopt}}};
}

/// Whether n8n's word that a claim's holder is alive is one that it would also give if it were down.
bool onlySaysAlive(const Execution& execution, Instant overdue)
{
    const auto isActive = [](Execution::Status status) {
        return isAlive(status) && status != Execution::Status::Waiting;
    };
    return isActive(execution.status) ||
           std::ranges::any_of(execution.retries + execution.parents, isActive, &Execution::Relative::status) ||
           (execution.status == Execution::Status::Waiting && execution.waitsUntil && *execution.waitsUntil < overdue);
}

Result<Findings> findSilentHolders(const CheckContext& context)
{
    const Summary& summary = context.summary;
    const auto overdueIn = [&](const QString& workflow) {
        return summary.now - summary.thresholds.of(workflow).value();
    };
    QList<Tally> suspects;
    summary.each({.states = {State::Pending}}, [&](const Slice& slice, const Tally& claim) {
        if (claim.stuckFrom == Instant::max() &&
            (!claim.lastSign || *claim.lastSign < overdueIn(slice.workflows[claim.workflow])))
            suspects << claim;
    });
    if (!context.ledger().definition.integrations.n8n || suspects.isEmpty())
        return Findings();
    constexpr qint64 mostRead = 50'000;
    PageQuery query{.filter = {.states = {State::Pending}}, .limit = mostRead, .withDuplicates = false};
    if (summary.bounded)
        query.within = spansOf(suspects);
    Runs silent = TRY(context.store.page(query));
    silent.removeIf([&](Run run) {
        const bool alive = std::exchange(run.signs.holder, Holder::Unasked) == Holder::Alive;
        return !alive || !context.ledger().isStuck(run, summary.now) ||
               !onlySaysAlive(*run.execution, overdueIn(run.workflow));
    });
    if (silent.isEmpty())
        return Findings();
    std::ranges::sort(silent, {}, &Run::ageFrom);
    const Runs oldest = silent.mid(0, 1000);
    return Findings{
        {.id = "silent-holders",
         .severity = Severity::Error,
         .message = counted(
             silent.size(), tr("%1 claim has been silent for too long, though n8n says that its holder is alive."),
             tr("%1 claims have been silent for too long, though n8n says that their holders are alive.")),
         .evidence = textsOf(oldest,
                             [&](const Run& run) {
                                 const Instant since =
                                     run.signs.lastSign.value_or(run.signs.leaseEnd.value_or(summary.now));
                                 return tr("%1: silent for %2; execution %3, %4")
                                     .arg(run.key(), formatAge(summary.now - since), QString::number(run.execution->id),
                                          holderLabel(run));
                             }),
         .why = tr("When n8n is killed, its executions go on saying so until it starts again. Their claims block their "
                   "keys meanwhile, and none counts as stuck."),
         .fix = tr("See whether n8n is up. Once it has started again it marks them as crashed, and they can be "
                   "released. Until then a release needs force."),
         .runs = Filter{.keys = listOf(oldest, &Run::key)},
         .size = silent.size()}};
}

} // namespace

Result<Findings> checkClaims(const CheckContext& context)
{
    const Findings silent = TRY(findSilentHolders(context));
    return findStuckClaims(context) + findStoppedWorkflows(context) + silent;
}

} // namespace ledgerdesk
