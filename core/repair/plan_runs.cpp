#include "core/repair/plan_runs.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/named_keys.h"
#include "core/model/path.h"
#include "core/model/row_snapshot.h"
#include "core/model/rules/rules.h"
#include "core/repair/evidence.h"
#include "core/repair/operations.h"
#include "core/repair/planning.h"
#include "core/store/read_in_parts.h"
#include "core/summary/measure_thresholds.h"

#include <QSet>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

void addNotesOnEvidence(Plan& plan, const Ledger& ledger)
{
    for (const Related& related : ledger.definition.integrations.related) {
        const qint64 found = std::ranges::count_if(plan.steps, [&](const Step& step) {
            return std::ranges::any_of(step.evidence, [&](const Evidence& piece) {
                return piece.title == related.title() && piece.suggestsEffect;
            });
        });
        if (found > 0)
            plan.notes
                << tr("For %1, %2 has a row: the work may have happened.").arg(plan.counted(found), related.title());
    }
    if (!ledger.executionColumn.isEmpty() && plan.actions != QList{Action::MarkDone} && plan.holds == Holds::Runs)
        plan.notes << tr("A retry in n8n skips the claim. Retry there or release here, never both.");
}

/// The places of the runs that are just as a release left them. Only its audit shows that of a release which leaves a
/// run pending.
Result<QSet<qsizetype>> releasedAlready(Store& store, const Plan& plan, const QList<CurrentRun>& currentRuns)
{
    if (plan.actions != QList{Action::Release} ||
        (plan.releaseBy != ReleaseBy::Expire && plan.releaseBy != ReleaseBy::Unlock))
        return QSet<qsizetype>();
    const Ledger& ledger = store.ledger();
    const QStringList columns = ledger.mapping.versionColumns() +
                                listOf(ledger.mapping.rewrites[*rewriteFor(*plan.releaseBy)], &Assignment::column);
    QHash<Row, qsizetype> places;
    AuditQuery query;
    for (const auto& [place, current] : std::views::enumerate(currentRuns)) {
        for (const Run& run : current.matches) {
            places.insert(run.identity, place);
            query.keys << run.bareKey();
        }
    }
    QSet<qsizetype> released;
    const Result<> read =
        query.keys.isEmpty() ? Result<>() : eachAuditEntry(store, query, [&](const AuditEntries& entries) {
            for (const AuditEntry& entry : entries) {
                const qsizetype place = entry.after ? places.value(refOf(ledger, *entry.after).identity, -1) : -1;
                if (place >= 0 && entry.repair.releaseBy == plan.releaseBy && entry.undoneBy.isEmpty() &&
                    ledger.cells(currentRuns[place].matches.first().row, columns) ==
                        listOf(columns, [&](const QString& column) { return entry.after->value(column); }))
                    released << place;
            }
            return Result<>();
        });
    if (!read && read.error().kind != Kind::Denied)
        return fail(read.error());
    return released;
}

/// Turns the runs that were asked for into the steps of a plan.
class RunPlanner {
public:
    RunPlanner(Store& store, Operation& operation, std::optional<Filter> filter = {})
        : m_store(store), m_operation(operation), m_filter(std::move(filter)), m_named(m_filter.value_or(Filter()).keys)
    {
    }

    /// Selected runs that a filter chose are still judged as it asked for them.
    RunPlanner& judgedBy(const JudgedRuns* judged)
    {
        m_judged = judged;
        return *this;
    }

    /// For those runs, or else for what matches the filter now.
    Result<Plan> plan(const QList<RunRef>& selection = {})
    {
        m_plan = TRY(beginPlan(m_store, m_operation));
        m_change = TRY(m_operation.change());
        m_runs = selection;
        if (m_filter)
            TRY(list());
        m_plan.thresholds = m_store.ledger().thresholds;
        m_plan.steps.resize(m_runs.size());
        TRY(eachCurrentRun(m_store, m_runs, purposeOf(m_change), std::bind_front(&RunPlanner::addSteps, this)));
        addNotes();
        addMissingKeys();
        m_runs.clear();
        return finishPlan(m_store, m_operation, std::move(m_plan));
    }

private:
    Result<> list()
    {
        if (m_filter->stuck)
            TRY(measureThresholdsFor(m_store, {.stuck = true, .workflow = m_filter->workflow}, true));
        // Whether a key is ambiguous must not depend on the states of the runs that share it.
        const Filter byKeys{.workflow = m_filter->workflow, .keys = m_filter->keys};
        const bool mayBeShared = !byKeys.keys.isEmpty() && m_store.ledger().mapping.key.size() > 1;
        QList<RunRef> namesakes;
        const auto each = [&](const Filter& filter, QList<RunRef>& refs) {
            return m_store.page({.filter = filter,
                                 .limit = mostRunsInPlan + 1,
                                 .withDuplicates = false,
                                 .afresh = true,
                                 .take = [&](const Run& run) {
                                     refs << refOf(run);
                                     m_named.meet(run.keyCells);
                                 }});
        };
        if (mayBeShared && byKeys != *m_filter)
            TRY(each(byKeys, namesakes));
        TRY(each(*m_filter, m_runs));
        if (std::max(m_runs.size(), namesakes.size()) > mostRunsInPlan)
            return fail(tooManyForAPlan());
        const QSet<Row> listed = namesakes.isEmpty() ? QSet<Row>() : setOf(m_runs, &RunRef::identity);
        namesakes.removeIf([&](const RunRef& run) { return !isAmbiguous(run) || listed.contains(run.identity); });
        m_runs << namesakes;
        return {};
    }

    bool isAmbiguous(const RunRef& run) const
    {
        return m_filter && !m_filter->keys.isEmpty() && run.keyCells.size() > 1 && !m_named.namesAlone(run.keyCells);
    }

    /// Those of the workflows that these runs belong to, unless that has been done for this plan.
    Result<> measureFor(const QList<CurrentRun>& currentRuns)
    {
        QSet<QString> workflows;
        for (const CurrentRun& current : currentRuns) {
            for (const Run& run : current.matches + current.siblings) {
                if (run.state == State::Pending || run.state == State::Failed)
                    workflows << run.workflow;
            }
        }
        if (m_filter && m_filter->stuck && m_filter->workflow)
            m_measured << *m_filter->workflow;
        const bool isFresh = !m_measured.isEmpty() || (m_filter && m_filter->stuck);
        if (!m_measured.contains(workflows) && !(isFresh && m_store.ledger().thresholds.complete))
            TRY(measureThresholds(m_store, m_measured += workflows, !isFresh));
        m_plan.thresholds = m_store.ledger().thresholds;
        return {};
    }

    Result<> addSteps(const QList<qsizetype>& places, const QList<CurrentRun>& currentRuns)
    {
        TRY(measureFor(currentRuns));
        const RuleContext context = contextOf(m_store.ledger(), m_plan.madeAt);
        // A verdict says all that the evidence does.
        const QList<QList<Evidence>> evidence =
            m_judged ? QList<QList<Evidence>>(currentRuns.size()) : TRY(gatherEvidence(m_store, currentRuns));
        const QSet<qsizetype> released = TRY(releasedAlready(m_store, m_plan, currentRuns));
        for (const auto& [index, current] : std::views::enumerate(currentRuns)) {
            Step& step = m_plan.steps[places[index]];
            step = {.action = m_operation.action(),
                    .run = m_runs[places[index]],
                    .verdict = {Permission::Refused, Reason::Gone}};
            if (current.matches.isEmpty())
                continue;
            const Run& run = current.matches.first();
            const Filter* filter = m_judged ? &m_judged->filter : nullptr;
            const Asked asked{step.run, m_filter ? &*m_filter : filter, isAmbiguous(step.run),
                              released.contains(index)};
            step = {.action = step.action,
                    .run = step.run,
                    .id = run.id,
                    .workflow = *m_words.insert(run.workflow),
                    .state = run.state,
                    .version = m_operation.versions().of(run.row),
                    .lastSign = run.signs.lastSign,
                    .storedState = *m_words.insert(run.storedState),
                    .size = charactersIn(run.row),
                    .verdict = judgeAsked(step.action, asked, current, context),
                    .change = m_change,
                    .evidence = evidence[index],
                    .amount = amountIn(m_store.ledger(), run.row)};
            if (m_judged)
                addJudgement(step);
            if (!step.verdict.permits(m_runs.size() == 1))
                continue;

            if (!current.siblings.isEmpty() && !m_store.ledger().mapping.newestRow)
                m_siblings << listOf(current.siblings, &Run::identity);
        }
        return {};
    }

    void addJudgement(Step& step) const
    {
        step.judgement = m_judged->judgements.value(step.run.identity);
        if (step.judgement->effect == Effect::Unclear)
            step.verdict = {Permission::Refused, Reason::EffectUnclear, step.judgement->why};
        else if (step.judgement->effect == Effect::DidNotHappen && step.action != Action::Release)
            step.verdict = {Permission::Refused, Reason::RetakenAnyway};
    }

    void addNotes()
    {
        QStringList& notes = m_plan.notes;
        const bool releases = m_operation.action() == Action::Release;
        if (m_plan.holds == Holds::Runs && m_operation.action() != Action::MarkDone && !m_judged)
            notes << tr(
                "The ledger cannot show whether the work already happened. If it did, running it again repeats it.");
        addNotesOnEvidence(m_plan, m_store.ledger());

        const QSet<Row> planned = m_siblings.isEmpty() ? QSet<Row>() : setOf(m_runs, &RunRef::identity);
        const qint64 stillBlocked = std::ranges::count_if(
            m_siblings, [&](const QList<Row>& others) { return !planned.contains(setOf(others)); });
        if (stillBlocked > 0 && releases)
            notes << tr("For %1, other rows have the same key and may still block it.").arg(countedRuns(stillBlocked));
        if (const Threshold threshold = m_plan.thresholds.longest();
            threshold.set && *threshold.set < threshold.automatic() && !threshold.healthy)
            notes << tr("This ledger does not show how long healthy runs take, so nothing checks that the threshold is "
                        "long enough.");
    }

    void addMissingKeys()
    {
        if (!m_filter)
            return;
        QSet<QString> missing = setOf(m_filter->keys);
        for (const RunRef& run : missing.isEmpty() ? QList<RunRef>() : m_runs) {
            missing.remove(joinKey(run.keyCells));
            missing.remove(run.keyCells.last().text);
        }
        for (const QString& key : std::as_const(m_filter->keys)) {
            if (missing.remove(key))
                m_plan.steps << stepForMissing(m_operation.action(), key);
        }
    }

    Store& m_store;
    Operation& m_operation;
    std::optional<Filter> m_filter;
    const JudgedRuns* m_judged = nullptr;
    NamedKeys m_named;
    Plan m_plan;
    Change m_change;
    QList<RunRef> m_runs;
    QSet<QString> m_measured;     ///< Workflows.
    QSet<QString> m_words;        ///< So that steps share the texts that they repeat.
    QList<QList<Row>> m_siblings; ///< Of each run that will change and has some.
};

} // namespace

Result<Plan> planRepair(Store& store, Action action, const Filter& filter)
{
    const std::unique_ptr<Operation> operation = TRY(operationFor(action, store.ledger()));
    return RunPlanner(store, *operation, filter).plan();
}

Result<Plan> planRepair(Store& store, const RepairSelected& selection, const JudgedRuns* judged)
{
    Plan whole;
    QSet<Row> taken;
    for (const auto& [action, runs] : selection.asKeyValueRange()) {
        const QSet<Row> own = selection.size() > 1 ? setOf(runs, &RunRef::identity) : QSet<Row>();
        if (taken.intersects(own))
            return fail(Kind::Usage, tr("A plan can do only one thing to each run."));
        taken += own;
        const std::unique_ptr<Operation> operation = TRY(operationFor(action, store.ledger()));
        Plan part = TRY(RunPlanner(store, *operation).judgedBy(judged).plan(runs));
        // The later part has the thresholds that were measured last. Those of the earlier must not fall.
        part.thresholds.slowest = std::max(part.thresholds.slowest, whole.thresholds.slowest);
        part.thresholds.healthy.insert(whole.thresholds.healthy);
        part.actions = whole.actions + part.actions;
        part.steps = std::move(whole.steps) + std::move(part.steps);
        part.notes = whole.notes + part.notes;
        part.notes.removeDuplicates();
        part.statement =
            whole.statement + (whole.statement.isEmpty() || part.statement.isEmpty() ? "" : ";\n") + part.statement;
        whole = std::move(part);
    }
    return whole;
}

} // namespace ledgerdesk
