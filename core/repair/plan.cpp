#include "core/repair/plan.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/discover/open.h"
#include "core/repair/undo.h"

#include <ranges>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

/// With its values masked, and long ones shortened.
Example exampleOf(const Ledger& ledger, const Step& step, const AuditEntry& undone)
{
    const auto mask = [&](const QString& column, Cell& cell) {
        constexpr qsizetype longest = 2000;
        if (cell.isNull())
            return;
        const QString shown = elided(
            ledger.shown(step.run.keyCells.last().text, column, cell.start(longest * 10), Secrets::Masked), longest);
        if (shown != (cell.kind == Cell::Kind::Bytes ? "\\x" + cell.text : cell.text))
            cell = Cell::ofText(shown);
    };
    Example example{step.run, step.assignments};
    for (Assignment& assignment : example.assignments) {
        Cell value = Cell::ofText(assignment.value);
        mask(assignment.column, value);
        assignment.value = value.text;
    }
    if (step.undoes == 0)
        return example;
    example.current = undone.after;
    example.restore = imageToRestore(ledger, undone);
    if (!step.remark.isEmpty())
        example.restore->remove(ledger.identity().first());
    for (const QString& column : example.restore.value_or(Image()).keys()) {
        // What stays as it is must still look so once it is masked, and what changes must not.
        const bool stays = example.current && example.current->value(column) == example.restore->value(column);
        mask(column, (*example.restore)[column]);
        if (stays)
            (*example.current)[column] = example.restore->value(column);
    }
    return example;
}

/// A plan is only as good as its mapping, and a sample can miss the one rare word that changes what "pending" means.
Result<> confirmWords(const Ledger& ledger)
{
    if (ledger.sawAllWords)
        return {};
    if (TRY(openLedger(ledger.definition, {.allWords = true})).mapping.states != ledger.mapping.states)
        return fail(Kind::Refused, tr("The table has state words that its newest rows did not show. Wait until it has "
                                      "been counted, and try again."));
    return {};
}

} // namespace

Result<Plan> beginPlan(Store& store, Action action)
{
    const Ledger& ledger = store.ledger();
    TRY(checkAnswers(ledger, action));
    Plan plan{.action = action,
              .releaseBy = ledger.definition.answers.releaseBy,
              .thresholds = ledger.thresholds,
              .holds = ledger.definition.holds};
    plan.deletes = RepairHeader{.action = action, .releaseBy = plan.releaseBy}.deletes();
    if (isJudged(action))
        TRY(confirmWords(ledger));
    plan.madeAt = TRY(store.now());
    return plan;
}

Result<Plan> withStatement(Store& store, Plan plan)
{
    constexpr qsizetype mostExamples = 3;
    const auto shown =
        plan.steps |
        std::views::filter([&](const Step& step) { return step.verdict.permits(plan.steps.size() == 1); }) |
        std::views::take(mostExamples) | std::ranges::to<QList>();
    const QHash<qint64, AuditEntry> undone = TRY(entriesUndoneBy(store, plan.undoes, shown));
    const QList<Example> examples =
        listOf(shown, [&](const Step& step) { return exampleOf(store.ledger(), step, undone.value(step.undoes)); });
    const Readiness readiness = TRY(store.readiness({.action = plan.action, .releaseBy = plan.releaseBy}, examples));
    plan.statement = readiness.statement;
    if (plan.changeCount() > examples.size() && !examples.isEmpty())
        plan.statement += tr("\n-- and likewise for %1 more").arg(formatCount(plan.changeCount() - examples.size()));
    if (plan.deletes && !readiness.mayInsert && plan.action != Action::Undo)
        plan.notes << tr("This role may not insert, so undoing this will take one that may.");

    if (readiness.hasTriggers)
        plan.notes << tr("The table has triggers. What they do elsewhere is neither audited nor undone.");
    plan.notes << readiness.cautions;
    return plan;
}

QString Step::describe(Instant now) const
{
    if (!version || !remark.isEmpty())
        return remark;
    const QString word = storedState.isEmpty() || storedState == nameOf(state)
                             ? nameOf(state)
                             : tr("%1 (\"%2\")").arg(nameOf(state), storedState);
    return state == State::Pending && lastSign ? tr("%1, silent for %2").arg(word, formatAge(now - *lastSign)) : word;
}

qint64 Plan::changeCount() const
{
    return std::ranges::count_if(steps, [&](const Step& step) { return changes(step); });
}

QString Plan::counted(const QList<qsizetype>& some) const
{
    QMap<State, qint64> byState;
    for (const qsizetype index : some) {
        if (isJudged(action) && holds == Holds::Runs && steps[index].version)
            ++byState[steps[index].state];
    }
    QStringList parts;
    for (const State state : byState.keys())
        parts << formatCount(byState[state]) + ' ' + labelOf(state).toLower();
    return parts.isEmpty() || some.size() == 1 ? counted(some.size())
                                               : QString("%1 (%2)").arg(counted(some.size()), parts.join(", "));
}

QString Plan::headline(const Ledger& ledger) const
{
    if (action == Action::Undo)
        return tr("Undo of repair %1 in %2.").arg(undoes, ledger.title());
    if (!isJudged(action))
        return tr("%1, in %2.").arg(labelOf(action), ledger.title());
    const QString what = action == Action::Release ? tr("In %1 a release %2.").arg(ledger.title(), effectOf(*releaseBy))
                                                   : tr("%1, in %2.").arg(labelOf(action), ledger.title());
    QSet<QString> workflows;
    for (const Step& step : steps) {
        if (step.version && step.state == State::Pending)
            workflows << step.workflow;
    }
    return tr("%1 A claim is stuck after %2.").arg(what, thresholds.describe(workflows.values()));
}

QList<StepGroup> Plan::groups() const
{
    QMap<std::pair<Reason, QString>, QList<qsizetype>> alike;
    for (const auto& [index, step] : std::views::enumerate(steps))
        alike[changes(step) ? std::pair<Reason, QString>() : std::pair{step.verdict.reason, step.verdict.detail}]
            << index;
    QList<StepGroup> groups;
    for (const auto& [why, some] : alike.asKeyValueRange())
        groups << StepGroup{why.first, explain(why.first, why.second), some};
    return groups;
}

bool Plan::needsForce() const
{
    return steps.size() == 1 && steps.first().verdict.permission == Permission::ForcedOnly;
}

bool Plan::force(const QString& typedKey)
{
    forced = needsForce() && (typedKey == steps.first().key() || typedKey == steps.first().run.keyCells.last().text);
    return forced;
}

Result<> checkAnswers(const Ledger& ledger, Action action)
{
    if (!ledger.definition.allowRepairs)
        return fail(Kind::Refused, tr("This ledger's file forbids repairs (allow_repairs = false)."));
    if (!isJudged(action))
        return {};
    if (!ledger.definition.contradiction.isEmpty())
        return fail(Kind::Refused, ledger.definition.contradiction);
    const std::optional<ReleaseBy> method = ledger.definition.answers.releaseBy;
    if (action != Action::MarkDone && !method)
        return fail(Kind::Unanswered, tr("ledgerdesk must first know what frees a key in this ledger, since the wrong "
                                         "release loses a job or repeats a charge."));
    if (ledger.zoneIsGuessed())
        return fail(Kind::Unanswered, tr("ledgerdesk must first know in which zone this table's times are, since the "
                                         "wrong zone makes a live claim look stuck."));
    const std::optional<Rewrite> rewrite = rewriteFor(action, method.value_or(ReleaseBy::Delete));
    if (rewrite && ledger.mapping.rewrites.value(*rewrite).isEmpty())
        return fail(Kind::Refused,
                    tr("The mapping does not say what to write for \"%1\", and this table offers nothing obvious. "
                       "Set it in the mapping, or under [set.%1] in a ledger file.")
                        .arg(nameOf(*rewrite)));
    return {};
}

Verdict judgeStanding(Action action, const Standing& standing, const Circumstances& circumstances)
{
    if (standing.matches.size() != 1)
        return {Permission::Refused, standing.matches.isEmpty() ? Reason::Gone : Reason::Indistinguishable};
    const Verdict verdict =
        isJudged(action) ? judge(action, standing.matches.first(), standing.siblings, circumstances) : Verdict();
    return unlessLossy(verdict, standing);
}

Verdict unlessLossy(const Verdict& verdict, const Standing& standing)
{
    if (verdict.permission == Permission::Refused)
        return verdict;
    if (standing.hasDependents)
        return {Permission::Refused, Reason::WouldCascade};
    return standing.whyNoUndo.isEmpty() ? verdict
                                        : Verdict{Permission::Refused, Reason::CannotBeUndone, standing.whyNoUndo};
}

} // namespace ledgerdesk
