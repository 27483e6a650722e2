#pragma once

#include "core/repair/clues.h"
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
    QList<Assignment> assignments;            ///< Of an import or a set.
    QString remark;                           ///< In place of a state, for what is not a run.
    Clues clues;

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

    Holds holds = Holds::Runs;
    bool deletes = false;

    QString counted(qint64 count) const { return ledgerdesk::counted(count, holds); }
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

/// What must be the same when a plan is applied as when it was made.
class Versions {
public:
    Versions(const Ledger& ledger, Action action);

    /// For what the rules judge, the columns that they rest on. For an entry, a digest of its whole row.
    Row of(const Row& row) const;

private:
    QList<qsizetype> m_columns;
    bool m_digest;
};

/// Refuses, with what would help, unless the ledger's file and answers allow this action.
Result<> checkAnswers(const Ledger& ledger, Action action);

/// What the rules and the table say of a run as it stands.
Verdict judgeStanding(Action action, const Standing& standing, const Circumstances& circumstances);

} // namespace ledgerdesk
