#include "core/model/plan.h"

#include "core/base/names.h"
#include "core/base/text.h"

#include <ranges>

namespace ledgerdesk {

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
        if (isJudged(steps[index].action) && holds == Holds::Runs && steps[index].version)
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
    if (!undoes.isEmpty())
        return tr("Undo of repair %1 in %2.").arg(undoes, ledger.title());
    QString what = textsOf(actions, [&](Action action) {
                       return action == Action::Release
                                  ? tr("In %1 a release %2.").arg(ledger.title(), effectOf(*releaseBy))
                                  : tr("%1, in %2.").arg(labelOf(action), ledger.title());
                   }).join(' ');
    if (std::ranges::none_of(actions, isJudged))
        return what;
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

QString Outcome::why() const
{
    if (kind == Kind::NotTried)
        return tr("Not changed: the repair stopped before this run.");
    if (kind == Kind::Unknown)
        return tr("Unknown: the connection was lost while committing. It changed if and only if the audit lists it.");
    return explain(reason, detail);
}

qint64 RepairResult::count(Outcome::Kind kind) const
{
    return std::ranges::count(outcomes, kind, &Outcome::kind);
}

QList<OutcomeGroup> RepairResult::groups() const
{
    using Kind = Outcome::Kind;
    QMap<std::tuple<bool, Kind, Reason, QString>, OutcomeGroup> alike;
    for (const auto& [index, outcome] : std::views::enumerate(outcomes)) {
        OutcomeGroup& group = alike[{outcome.kind != Kind::Changed, outcome.kind, outcome.reason, outcome.detail}];
        group.outcome = outcome;
        group.steps << index;
    }
    return alike.values();
}

} // namespace ledgerdesk
