#include "core/ledger/rules.h"

#include "core/base/text.h"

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
Reason whyLive(const Run& run, const Circumstances& circumstances)
{
    const Threshold threshold = circumstances.thresholds.of(run.workflow);
    if (run.signs.holder == Holder::Succeeded)
        return Reason::HolderSucceeded;
    if (isStuck(run, threshold.value(), circumstances.now)) {
        if (threshold.isBelowHealthy() && !isStuck(run, threshold.automatic(), circumstances.now))
            return Reason::ThresholdTooLow;
        if (run.finished > std::max(run.firstSeen, run.claimed) && run.signs.lastSign <= *run.finished + 1s)
            return Reason::LooksFinished;
        return doubtAboutHolder(run);
    }
    if (run.signs.holder == Holder::Alive)
        return Reason::HolderAlive;
    if (run.signs.leaseEnd && *run.signs.leaseEnd >= circumstances.now)
        return Reason::LeaseRunning;
    return run.signs.unreadable || !run.signs.lastSign ? Reason::AgeUnknown : Reason::TooYoung;
}

/// Whether a failed row shows that someone has taken it up again.
bool isBeingRetried(const Run& run, const Circumstances& circumstances)
{
    const bool claimedSince =
        run.finished && run.claimed > run.finished &&
        circumstances.now <= stuckFrom(run.signs, circumstances.thresholds.of(run.workflow).automatic());
    return run.signs.holder == Holder::Alive ||
           (run.state == State::Failed && (claimedSince || run.signs.leaseEnd >= circumstances.now));
}

Verdict judgeFailed(Action action, const Run& run, const Circumstances& circumstances)
{
    if (action == Action::MarkDone)
        return {};
    if (action == Action::MarkFailed)
        return refused(Reason::AlreadyFailed);
    const bool blocksRetry =
        circumstances.releaseBy == ReleaseBy::Delete || circumstances.releaseBy == ReleaseBy::Queued;
    if (!blocksRetry)
        return refused(Reason::FailedIsFree);
    const Reason doubt = isBeingRetried(run, circumstances) ? Reason::HolderAlive : doubtAboutHolder(run);
    return doubt == Reason::None ? Verdict() : forcedOnly(doubt);
}

Verdict judgeAlone(Action action, const Run& run, const Circumstances& circumstances)
{
    switch (run.state) {
    case State::Pending: {
        const Reason live = whyLive(run, circumstances);
        // These doubts are about freeing the key, which marking it done does not.
        const bool onlyAgainstFreeing = live == Reason::LooksFinished || live == Reason::HolderSucceeded ||
                                        live == Reason::HolderUnclear || live == Reason::HolderUnreadable;
        return live == Reason::None || (onlyAgainstFreeing && action == Action::MarkDone) ? Verdict()
                                                                                          : forcedOnly(live);
    }
    case State::Failed: return judgeFailed(action, run, circumstances);
    case State::Done:
        return action == Action::Release && !circumstances.hasStates ? forcedOnly(Reason::NoStates)
                                                                     : refused(Reason::AlreadyDone);
    case State::Queued: return refused(Reason::NotClaimed);
    case State::Other:
    case State::Duplicate: return refused(Reason::UnknownState);
    }
    Q_UNREACHABLE();
}

QString sentenceFor(Reason reason)
{
    switch (reason) {
    case Reason::None: return {};
    case Reason::TooYoung:
        return tr("Not stuck: its worker may still be running. Wait until it is stuck, or force this one run.");
    case Reason::LeaseRunning: return tr("Its lease is still running. Wait until it ends, or force this one run.");
    case Reason::HolderAlive:
        return tr("Its holder, or a retry, is still at work. Stop the holder, or force this one run.");
    case Reason::HolderSucceeded:
        return tr("Its execution succeeded, so the work probably happened. Mark it done, or force this one run.");
    case Reason::HolderUnclear:
        return tr("It is unclear whether the work happened: a retry or a sub-workflow may have done it, or nothing. "
                  "Check the effect, then force this one run.");
    case Reason::AmbiguousKey:
        return tr("Several keys end in what was given. Name each one whole, as it is listed here.");
    case Reason::FailedNotAskedFor:
        return tr(
            "It has failed, and failed runs were not asked for. To run it again, pick it by state, key or error.");
    case Reason::AlreadyReleased:
        return tr("It has been released already, and not claimed since. Just deliver it again.");
    case Reason::CannotBeUndone: return tr("This could not be undone.");
    case Reason::HolderUnreadable:
        return tr("n8n cannot be read, so its holder may be alive. Mend the link to n8n, or force this one run.");
    case Reason::AlreadyThere: return tr("The ledger has this key by now.");
    case Reason::AgeUnknown:
        return tr(
            "Its claim time is missing or unreadable, so it may be live. Check the worker, then force this one run.");
    case Reason::ThresholdTooLow:
        return tr("It is stuck only by a threshold below what healthy runs take. Raise the threshold, or force this "
                  "one run.");
    case Reason::LooksFinished:
        return tr("It is pending, yet has a finish time, so its work may have happened. Mark it done, or force this "
                  "one run.");
    case Reason::NoStates:
        return tr(
            "This ledger records no states, so a crash looks like done. Check the effect, then force this one run.");
    case Reason::AlreadyDone: return tr("It is done. To do the work again, deliver it under a new key.");
    case Reason::AlreadyFailed: return tr("It has already failed. Release it or mark it done instead.");
    case Reason::FailedIsFree: return tr("A failed row does not block a retry in this ledger. Just deliver it again.");
    case Reason::NotClaimed: return tr("It is queued: nobody has claimed it. Check that a worker is running.");
    case Reason::UnknownState:
        return tr("Its state is not pending, done or failed. If it means one of them, say so in the mapping.");
    case Reason::KeyDoneElsewhere: return tr("Another row with this key is done. Mark this one done instead.");
    case Reason::KeyLiveElsewhere:
        return tr("Another row with this key may be live. Wait until that one ends or is stuck.");
    case Reason::WouldCascade:
        return tr("Deleting it would delete or change rows of another table. Deal with those rows first.");
    case Reason::Indistinguishable:
        return tr("Another row looks just the same, and the table has no key to tell them apart. Add a primary key.");
    case Reason::KeyNotFound: return tr("No matching run has this key. Check its spelling and the filter.");
    case Reason::Moved: return tr("The row has changed since it was seen. Look at it again.");
    case Reason::Gone: return tr("The row is no longer there.");
    case Reason::Locked: return tr("Someone else holds a lock on the row. Try again in a moment.");
    case Reason::Rejected: return tr("The change was rejected and rolled back.");
    case Reason::AlreadyUndone: return tr("It has already been undone.");
    case Reason::KeyTaken: return tr("The key has been claimed again since, so the old row cannot come back.");
    case Reason::IdReused: return tr("Another row now has this row's id, and it cannot come back under a new one.");
    case Reason::ColumnsChanged: return tr("The table has lost a column that this row had.");
    }
    Q_UNREACHABLE();
}

} // namespace

Verdict judge(Action action, const Run& run, const Runs& siblings, const Circumstances& circumstances)
{
    const Verdict alone = judgeAlone(action, run, circumstances);
    // Marking failed frees the key in many ledgers, so only marking done is spared this.
    if (alone.permission == Permission::Refused || action == Action::MarkDone)
        return alone;
    for (const Run& sibling : siblings) {
        if (sibling.state == State::Done && circumstances.hasStates)
            return refused(Reason::KeyDoneElsewhere);
        if (isBeingRetried(sibling, circumstances) ||
            (sibling.state == State::Pending && whyLive(sibling, circumstances) != Reason::None))
            return refused(Reason::KeyLiveElsewhere);
    }
    return alone;
}

QString explain(Reason reason, const QString& detail)
{
    return (sentenceFor(reason) + ' ' + detail).trimmed();
}

} // namespace ledgerdesk
