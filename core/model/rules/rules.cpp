#include "core/model/rules/rules.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/mapping_edits.h"
#include "core/model/vocabulary.h"

namespace ledgerdesk {

namespace {

Verdict forcedOnly(Reason reason)
{
    return {Permission::ForcedOnly, reason};
}

Verdict refused(Reason reason)
{
    return {Permission::Refused, reason};
}

Reason doubtAboutHolder(const Run& run)
{
    if (run.signs.holder == Holder::Unclear)
        return Reason::HolderUnclear;
    return run.signs.holder == Holder::Unreadable ? Reason::HolderUnreadable : Reason::None;
}

/// Why a pending run's worker may still be there; None if the run is stuck.
Reason whyLive(const Run& run, const RuleContext& context)
{
    const Threshold threshold = context.thresholds.of(run.workflow);
    if (run.signs.holder == Holder::Succeeded)
        return Reason::HolderSucceeded;
    if (isStuck(run, threshold.value(), context.now)) {
        if (threshold.isBelowHealthy() && !isStuck(run, threshold.automatic(), context.now))
            return Reason::ThresholdTooLow;
        if (run.finished > std::max(run.firstSeen, run.claimed) && run.signs.lastSign <= *run.finished + 1s)
            return Reason::LooksFinished;
        return doubtAboutHolder(run);
    }
    if (run.signs.holder == Holder::Alive)
        return Reason::HolderAlive;
    if (run.signs.leaseEnd && *run.signs.leaseEnd >= context.now)
        return Reason::LeaseRunning;
    return run.signs.unreadable || !run.signs.lastSign ? Reason::AgeUnknown : Reason::TooYoung;
}

/// Whether a failed row shows that someone has taken it up again.
bool isBeingRetried(const Run& run, const RuleContext& context)
{
    const bool claimedSince = run.finished && run.claimed > run.finished &&
                              context.now <= stuckFrom(run.signs, context.thresholds.of(run.workflow).automatic());
    return run.signs.holder == Holder::Alive ||
           (run.state == State::Failed && (claimedSince || run.signs.leaseEnd >= context.now));
}

Verdict judgeFailed(Action action, const Run& run, const RuleContext& context)
{
    if (action == Action::MarkDone)
        return {};
    if (action == Action::MarkFailed)
        return refused(Reason::AlreadyFailed);
    const bool blocksRetry = context.releaseBy == ReleaseBy::Delete || context.releaseBy == ReleaseBy::Queued;
    if (!blocksRetry)
        return refused(Reason::FailedIsFree);
    const Reason doubt = isBeingRetried(run, context) ? Reason::HolderAlive : doubtAboutHolder(run);
    return doubt == Reason::None ? Verdict() : forcedOnly(doubt);
}

Verdict judgeAlone(Action action, const Run& run, const RuleContext& context)
{
    switch (run.state) {
    case State::Pending: {
        const Reason live = whyLive(run, context);
        // These doubts are about freeing the key, which marking it done does not.
        const bool onlyAgainstFreeing = live == Reason::LooksFinished || live == Reason::HolderSucceeded ||
                                        live == Reason::HolderUnclear || live == Reason::HolderUnreadable;
        return live == Reason::None || (onlyAgainstFreeing && action == Action::MarkDone) ? Verdict()
                                                                                          : forcedOnly(live);
    }
    case State::Failed: return judgeFailed(action, run, context);
    case State::Done:
        return action == Action::Release && !context.hasStates ? forcedOnly(Reason::NoStates)
                                                               : refused(Reason::AlreadyDone);
    case State::Queued: return refused(Reason::NotClaimed);
    case State::Other:
    case State::Duplicate: return refused(Reason::UnknownState);
    }
    Q_UNREACHABLE();
}

/// Whether a claim may keep its word when it is released, since it is the locks that keep workers out.
bool isKeptOutByLocksAlone(const Ledger& ledger)
{
    return !ledger.locks.isEmpty() && std::ranges::none_of(ledger.mapping.states, [&](const StateRule& rule) {
        const bool isLock = rule.needsAMark() ? !ledger.locks.contains(rule.column)
                                              : rule.test == Test::In && !idleValueOf(ledger.mapping, rule).isNull();
        return rule.state == State::Pending && isLock;
    });
}

} // namespace

Verdict judge(Action action, const Run& run, const Runs& siblings, const RuleContext& context)
{
    Verdict alone = judgeAlone(action, run, context);
    // Marking failed frees the key in many ledgers, so only marking done is spared this.
    if (alone.permission == Permission::Refused || action == Action::MarkDone)
        return alone;
    for (const Run& sibling : siblings) {
        if ((sibling.state == State::Done || sibling.wasDone) && context.hasStates)
            return refused(Reason::KeyDoneElsewhere);
        if (isBeingRetried(sibling, context) ||
            (sibling.state == State::Pending && whyLive(sibling, context) != Reason::None))
            return refused(Reason::KeyLiveElsewhere);
    }
    const bool keepsAttempts = action == Action::Release && context.releaseBy != ReleaseBy::Delete;
    return alone.permits(false) && keepsAttempts && run.attemptsUsedUp ? forcedOnly(Reason::AttemptsUsedUp) : alone;
}

const Doubt* doubtThatBars(const Ledger& ledger, Action action)
{
    const auto barring = std::ranges::find_if(ledger.doubts, [&](const Doubt& doubt) {
        return doubt.bars == Doubt::Bars::Repairs || (doubt.bars == Doubt::Bars::Releases && action == Action::Release);
    });
    return barring != ledger.doubts.end() && (isJudged(action) || action == Action::Deliver) ? &*barring : nullptr;
}

bool needsNoRelease(const Ledger& ledger)
{
    // Under a shorter threshold, some stuck claims are not free yet.
    const std::optional<Duration> threshold = ledger.definition.answers.stuckAfter;
    return ledger.mapping.retakenAfter && (!threshold || threshold >= ledger.mapping.retakenAfter);
}

Result<> checkAnswers(const Ledger& ledger, Action action)
{
    if (ledger.definition.address.isCopied())
        return fail(Error::Kind::Refused, ledger.definition.address.isFile()
                                              ? tr("A CSV export is read-only. Change the sheet that it came from.")
                                              : tr("Through n8n's API a Data Table is read-only, since no change there "
                                                   "could be guarded. Open n8n's database to repair it."));
    if (!ledger.definition.allowRepairs)
        return fail(Error::Kind::Refused, tr("This ledger's file forbids repairs (allow_repairs = false)."));
    if (ledger.mapping.refusals.contains(action))
        return fail(Error::Kind::Refused, ledger.mapping.refusals[action]);
    if (const Doubt* doubt = doubtThatBars(ledger, action))
        return fail(waitFor(*doubt));
    if (!isJudged(action))
        return {};
    if (action == Action::Release && needsNoRelease(ledger))
        return fail(Error::Kind::Refused, tr("Nothing needs releasing here: after %1, a delivery takes a claim over by "
                                             "itself. Have the stuck keys delivered again.")
                                              .arg(formatAge(*ledger.mapping.retakenAfter)));
    if (!ledger.definition.contradiction.isEmpty())
        return fail(Error::Kind::Refused, ledger.definition.contradiction);
    const std::optional<ReleaseBy> method = ledger.definition.answers.releaseBy;
    const Rehearsal& rehearsal = ledger.mapping.rehearsal;
    if (rehearsal.faults.contains(WorkerFault::Contradicts))
        return fail(Error::Kind::Refused,
                    tr("The mapping misreads rows that the worker writes. Correct it, and try the worker again."));
    if (action == Action::Release && method && rehearsal.frees && !rehearsal.frees->contains(*method))
        return fail(Error::Kind::Refused,
                    tr("After a release that %1, the worker's own claim still lost. %2")
                        .arg(effectOf(*method),
                             rehearsal.frees->isEmpty()
                                 ? tr("So it did after every other.")
                                 : tr("It won after release_by = %1.").arg(nameOf(rehearsal.frees->first()))));
    if (action != Action::MarkDone && !method)
        return fail(Error::Kind::Unanswered,
                    tr("ledgerdesk must first know what frees a key in this ledger, since the wrong "
                       "release loses a job or repeats a charge."));
    if (ledger.zoneIsGuessed())
        return fail(Error::Kind::Unanswered,
                    tr("ledgerdesk must first know in which zone this table's times are, since the "
                       "wrong zone makes a live claim look stuck."));

    return {};
}

Verdict judgeCurrent(Action action, const CurrentRun& current, const RuleContext& context)
{
    if (current.matches.size() != 1)
        return {Permission::Refused, current.matches.isEmpty() ? Reason::Gone : Reason::Indistinguishable};
    const Verdict verdict =
        isJudged(action) ? judge(action, current.matches.first(), current.siblings, context) : Verdict();
    return unlessLossy(verdict, current);
}

Verdict unlessLossy(const Verdict& verdict, const CurrentRun& current)
{
    if (verdict.permission == Permission::Refused)
        return verdict;
    if (current.hasDependents)
        return {Permission::Refused, Reason::WouldCascade};
    return current.whyNoUndo.isEmpty() ? verdict
                                       : Verdict{Permission::Refused, Reason::CannotBeUndone, current.whyNoUndo};
}

RuleContext contextOf(const Ledger& ledger, Instant now)
{
    return {now, ledger.thresholds, ledger.definition.answers.releaseBy.value_or(ReleaseBy::Delete),
            !ledger.mapping.states.isEmpty()};
}

bool asksForFailed(const Filter& filter)
{
    return filter.states.contains(State::Failed) || !filter.keys.isEmpty() || !filter.error.isEmpty();
}

Verdict judgeAsked(Action action, const Asked& asked, const CurrentRun& current, const RuleContext& context)
{
    const Run& run = current.matches.first();
    const Filter* filter = asked.filter;
    if (asked.isAsReleased || asked.isAmbiguous)
        return refused(asked.isAsReleased ? Reason::AlreadyReleased : Reason::AmbiguousKey);
    // Since it was listed, its row number may have passed to another key, or it may have left the filter.
    if (run.keyCells != asked.listed.keyCells || (filter && !filter->admits(run.state)))
        return refused(Reason::Moved);
    const Verdict verdict = judgeCurrent(action, current, context);

    return verdict.permits(true) && action == Action::Release && run.state == State::Failed && filter &&
                   !asksForFailed(*filter)
               ? refused(Reason::FailedNotAskedFor)
               : verdict;
}

Verdict judgeAgain(const Ledger& ledger, const Step& step, const CurrentRun& current, const Versions& versions,
                   const RuleContext& context)
{
    const bool replaced =
        current.matches.isEmpty() && !current.siblings.isEmpty() && ledger.table.isUnique(ledger.mapping.key);
    if (replaced || (current.matches.size() == 1 && versions.of(current.matches.first().row) != step.version))
        return refused(Reason::Moved);
    return judgeCurrent(step.action, current, context);
}

Verdict judgeImport(const CurrentRun& current)
{
    return current.matches.isEmpty() && current.siblings.isEmpty() ? Verdict() : refused(Reason::AlreadyThere);
}

Verdict judgeRemoval(const Entry& entry, const CurrentRun& current, Instant now)
{
    const bool isLockAmongValues = suggests(entry.key, Sense::LockKey) && !entry.hasExpired(now);
    const Reason held = entry.expires ? Reason::LeaseRunning : Reason::AgeUnknown;
    return unlessLossy(isLockAmongValues ? forcedOnly(held) : Verdict(), current);
}

Error waitFor(const Doubt& doubt)
{
    return {Error::Kind::Unanswered, tr("This repair rests on an open question. %1").arg(doubt.asText())};
}

QString whyNotFree(const Ledger& ledger, const Run& released, Instant now)
{
    const ReleaseBy method = ledger.definition.answers.releaseBy.value_or(ReleaseBy::Delete);
    const bool clearsLocks = method == ReleaseBy::Queued || method == ReleaseBy::Unlock;
    for (const QString& lock : clearsLocks ? ledger.locks : QStringList()) {
        if (!isBlank(ledger.cells(released.row, {lock}).first()))
            return tr("It would have left its lock, %1, set.").arg(lock);
    }
    const auto isFree = [&] {
        switch (method) {
        case ReleaseBy::Failed: return released.state == State::Failed;
        case ReleaseBy::Queued: return released.state == State::Queued;
        case ReleaseBy::Expire: return released.state != State::Done && released.signs.leaseEnd <= now;
        default: break;
        }
        if (ledger.definition.holds != Holds::Runs)
            return released.state != State::Done;
        return released.state == State::Queued || (released.state == State::Done && ledger.mapping.idleLock) ||
               (released.state == State::Pending && isKeptOutByLocksAlone(ledger));
    };
    return isFree() ? QString() : whyNotAsMeant(released);
}

Verdict judgeDelivery(const Ledger& ledger, const Runs& rows, bool wasReleased, Instant now)
{
    const RuleContext context = contextOf(ledger, now);
    for (const Run& run : rows) {
        const bool isAsReleased = context.releaseBy != ReleaseBy::Delete && whyNotFree(ledger, run, now).isEmpty();
        const auto isFree = [&] {
            if (run.state != State::Pending)
                return isAsReleased && !isBeingRetried(run, context) && run.state != State::Other &&
                       run.state != State::Done;
            // A claim that a delivery would take over is no safer to run again than one that needs a release.
            const bool isRetaken = ledger.mapping.retakenAfter && run.signs.lastSign &&
                                   now - *run.signs.lastSign > *ledger.mapping.retakenAfter;
            return (isAsReleased && wasReleased) ||
                   ((isRetaken || (isAsReleased && run.signs.leaseEnd)) && whyLive(run, context) == Reason::None);
        };
        if (run.wasDone || !isFree())
            return {Permission::Refused, Reason::NotFree, tr("It is %1.").arg(ledger.stateLabel(run, now).toLower())};
    }
    return {};
}

QString whyNotAsMeant(const Run& changed)
{
    return tr("It would have left the run %1.").arg(nameOf(changed.state));
}

} // namespace ledgerdesk
