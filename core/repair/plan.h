#pragma once

#include "core/repair/clues.h"
#include "core/repair/version.h"
#include "core/store/store.h"

namespace ledgerdesk {

inline constexpr qint64 mostRunsInPlan = 250'000;

/// One run in a plan, as it was seen.
struct Step {
    RunRef run;
    qint64 id = 0;
    QString workflow;
    State state = State::Other;
    std::optional<Version> version; ///< Absent if its row was not seen.
    std::optional<Instant> lastSign;
    Verdict verdict;
    QString storedState;
    qint64 size = 0;               ///< Of its row, in characters.
    qint64 undoes = 0;             ///< In an undo, the number of the entry that is taken back.
    QList<Assignment> assignments; ///< Of an import or a set.
    QString remark;                ///< In place of a state, for what is not a run.
    Clues clues;

    QString key() const { return joinKey(run.keyCells); }
    /// Its state as the table spells it, so that a wrong mapping shows, and for a claim its age.
    QString describe(Instant now) const;
};

/// Runs that share a reason for being left alone; or, with Reason::None, those that change.
struct StepGroup {
    Reason reason = Reason::None;
    QString why;
    QList<qsizetype> steps;
};

/// A repair over a fixed set of runs. Making one changes nothing.
struct Plan {
    Action action = Action::Release;
    std::optional<ReleaseBy> releaseBy;
    QString undoes;
    Thresholds thresholds;
    Instant madeAt;
    QList<Step> steps;
    bool forced = false;
    QStringList notes; ///< What happens next.
    QString statement;

    Holds holds = Holds::Runs;
    bool deletes = false;

    QString counted(qint64 count) const { return ledgerdesk::counted(count, holds); }
    Purpose purpose() const { return Batch{.header = {.action = action}, .deletes = deletes}.purpose(); }
    bool changes(const Step& step) const { return step.verdict.permits(forced); }
    qint64 changeCount() const;
    /// "30 runs (20 pending, 10 failed)", so that a long list cannot hide what it is made of.
    QString counted(const QList<qsizetype>& some) const;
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

/// A plan with no steps yet, if the ledger allows the action.
Result<Plan> beginPlan(Store& store, Action action);
/// Adds the statement, and what the table and the role mean for it. Refuses if they rule the repair out.
Result<Plan> withStatement(Store& store, Plan plan);

/// Refuses, with what would help, unless the ledger's file and answers allow this action.
Result<> checkAnswers(const Ledger& ledger, Action action);

/// What the rules and the table say of a run as it stands.
Verdict judgeStanding(Action action, const Standing& standing, const Circumstances& circumstances);

/// The verdict, or a refusal if the change would lose something that no undo could bring back.
Verdict unlessLossy(const Verdict& verdict, const Standing& standing);

} // namespace ledgerdesk
