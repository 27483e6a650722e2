#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

inline constexpr qint64 mostRunsInPlan = 250'000;

/// One run in a plan, as it was seen.
struct Step {
    RunRef run;
    qint64 id = 0;
    QString workflow;
    State state = State::Other;
    std::optional<Instant> lastSign;
    Row version;
    Verdict verdict;
    QString storedState;
    std::shared_ptr<const AuditEntry> undoes; ///< In an undo, the entry that is taken back.

    QString key() const { return joinKey(run.keyCells); }
    /// Its state as the table spells it, so that a wrong mapping shows, and for a claim its age.
    QString describe(Instant now) const;
};

/// Runs that share a reason for being left alone; or, with Reason::None, those that change.
struct StepGroup {
    Reason reason = Reason::None;
    QList<qsizetype> steps;
};

/// A repair over a fixed set of runs. Making one changes nothing.
struct Plan {
    Action action = Action::Release;
    std::optional<ReleaseBy> releaseBy;
    QString undoes;
    Threshold threshold;
    Instant madeAt;
    QList<Step> steps;
    bool forced = false;
    QStringList notes; ///< What happens next.
    QString statement;

    bool changes(const Step& step) const { return step.verdict.permits(forced); }
    qint64 changeCount() const;
    /// What is to be done, to which ledger, and under which threshold.
    QString headline(const Ledger& ledger) const;
    /// Those that change come first.
    QList<StepGroup> groups() const;
    /// Whether it is for one run, which only force would change.
    bool needsForce() const;
    /// Forces that run, if `typedKey` is its key.
    bool force(const QString& typedKey);
};

/// Plans a release or a mark for everything that matches the filter now. Keys that match nothing are listed as such.
Result<Plan> planRepair(Store& store, Action action, const Filter& filter);
Result<Plan> planRepair(Store& store, Action action, const QList<RunRef>& selection);

/// Refuses, with what would help, unless the ledger's file and answers allow this action.
Result<> checkAnswers(const Ledger& ledger, Action action);

/// What the rules and the table say of a run as it stands.
Verdict judgeStanding(Action action, const Standing& standing, const Circumstances& circumstances);

} // namespace ledgerdesk
