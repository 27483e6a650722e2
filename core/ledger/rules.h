#pragma once

#include "core/ledger/threshold.h"

namespace ledgerdesk {

enum class Permission { Allowed, ForcedOnly, Refused };

/// Why a run may not be repaired, or was not.
enum class Reason {
    None,
    // From the rules.
    TooYoung,
    LeaseRunning,
    HolderAlive,
    HolderSucceeded,
    HolderUnclear,
    HolderUnreadable,
    AgeUnknown,
    ThresholdTooLow,
    LooksFinished,
    NoStates,
    AlreadyDone,
    AlreadyFailed,
    FailedIsFree,
    NotClaimed,
    UnknownState,
    KeyDoneElsewhere,
    KeyLiveElsewhere,
    // From the table and the plan.
    WouldCascade,
    Indistinguishable,
    KeyNotFound,
    AmbiguousKey,
    FailedNotAskedFor,
    AlreadyReleased,
    CannotBeUndone,
    // Found at apply time.
    Moved,
    Gone,
    Locked,
    Rejected,
    AlreadyThere,
    // From undo.
    AlreadyUndone,
    KeyTaken,
    IdReused,
    ColumnsChanged,
};

struct Verdict {
    Permission permission = Permission::Allowed;
    Reason reason = Reason::None;
    QString detail; ///< What the reason alone does not say.

    bool permits(bool forced) const
    {
        return permission == Permission::Allowed || (forced && permission == Permission::ForcedOnly);
    }
    bool operator==(const Verdict&) const = default;
};

/// What the rules need to know beyond the run itself.
struct Circumstances {
    Instant now;
    Thresholds thresholds;
    ReleaseBy releaseBy = ReleaseBy::Delete;
    bool hasStates = true;
};

/// The one place that decides whether a run may be released, marked done or marked failed.
/// `siblings` are the other rows with the same key.
Verdict judge(Action action, const Run& run, const Runs& siblings, const Circumstances& circumstances);

/// Says why, and what would work.
QString explain(Reason reason, const QString& detail = {});

} // namespace ledgerdesk
