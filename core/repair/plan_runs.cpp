#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/ledger/named_keys.h"
#include "core/repair/plan.h"
#include "core/summary/measure_thresholds.h"

#include <QSet>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

QString whatHappensNext(Action action, std::optional<ReleaseBy> method)
{
    if (action == Action::MarkDone)
        return tr("Later deliveries of these keys will be dropped as duplicates. Mark a run done only if its work "
                  "really happened.");
    if (action == Action::MarkFailed)
        return method == ReleaseBy::Failed ? tr("In this ledger a failed key is free: its next delivery will run. "
                                                "ledgerdesk does not resend anything.")
                                           : tr("These keys stay in the ledger as failed. If your workflow retries "
                                                "failed keys, they will run again.");
    if (method == ReleaseBy::Queued)
        return tr("A worker will pick these runs up again by itself.");
    return tr("The next delivery of these keys will run; ledgerdesk does not resend them.");
}

void addNotesOnClues(Plan& plan, const Ledger& ledger)
{
    for (const Related& related : ledger.definition.around.related) {
        const qint64 found = std::ranges::count_if(plan.steps, [&](const Step& step) {
            return std::ranges::any_of(
                step.clues, [&](const Clue& clue) { return clue.title == related.title() && clue.suggestsEffect; });
        });
        if (found > 0)
            plan.notes
                << tr("For %1, %2 has a row: the work may have happened.").arg(plan.counted(found), related.title());
    }
    if (!ledger.executionColumn.isEmpty() && plan.action != Action::MarkDone && plan.holds == Holds::Runs)
        plan.notes << tr("A retry in n8n skips the claim. Retry there or release here, never both.");
}

/// The places of the runs that are just as a release left them. Only its audit shows that of a release which leaves a
/// run pending.
Result<QSet<qsizetype>> releasedAlready(Store& store, const Plan& plan, const QList<Standing>& standings)
{
    if (plan.action != Action::Release || (plan.releaseBy != ReleaseBy::Expire && plan.releaseBy != ReleaseBy::Unlock))
        return QSet<qsizetype>();
    const Ledger& ledger = store.ledger();
    const QStringList columns = ledger.mapping.versionColumns() +
                                listOf(assignmentsOf(ledger, {.releaseBy = plan.releaseBy}), &Assignment::column);
    QHash<Row, qsizetype> places;
    AuditQuery query;
    for (const auto& [place, standing] : std::views::enumerate(standings)) {
        for (const Run& run : standing.matches) {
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
                    ledger.cells(standings[place].matches.first().row, columns) ==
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
    RunPlanner(Store& store, Plan plan, std::optional<Filter> filter = {})
        : m_store(store), m_plan(std::move(plan)), m_filter(std::move(filter)),
          m_named(m_filter.value_or(Filter()).keys), m_versions(store.ledger(), m_plan.action)
    {
    }

    /// Lists what matches the filter now.
    Result<> list()
    {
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
                                     m_named.meet(run.key(), run.bareKey());
                                 }});
        };
        if (mayBeShared && byKeys != *m_filter)
            TRY(each(byKeys, namesakes));
        TRY(each(*m_filter, m_runs));
        if (std::max(m_runs.size(), namesakes.size()) > mostRunsInPlan)
            return fail(Kind::Refused, tr("More than %1 match. Narrow the filter, and repair them in parts.")
                                           .arg(countedRuns(mostRunsInPlan)));
        const QSet<Row> listed = namesakes.isEmpty() ? QSet<Row>() : setOf(m_runs, &RunRef::identity);
        namesakes.removeIf([&](const RunRef& run) { return !isAmbiguous(run) || listed.contains(run.identity); });
        m_runs << namesakes;
        return {};
    }

    void select(const QList<RunRef>& runs) { m_runs = runs; }

    Result<Plan> finish()
    {
        m_plan.thresholds = m_store.ledger().thresholds;
        m_plan.steps.resize(m_runs.size());
        TRY(eachStanding(m_store, m_runs, m_plan.purpose(), std::bind_front(&RunPlanner::addSteps, this)));
        addNotes();
        addMissingKeys();
        m_runs.clear();
        return withStatement(m_store, std::move(m_plan));
    }

private:
    bool isAmbiguous(const RunRef& run) const
    {
        return m_filter && !m_filter->keys.isEmpty() && run.keyCells.size() > 1 &&
               !m_named.namesAlone(joinKey(run.keyCells), run.keyCells.last().text);
    }

    bool asksForFailed() const
    {
        return !m_filter || m_filter->states.contains(State::Failed) || !m_filter->keys.isEmpty() ||
               !m_filter->error.isEmpty();
    }

    /// Those of the workflows that these runs belong to, unless that has been done for this plan.
    Result<> measureFor(const QList<Standing>& standings)
    {
        QSet<QString> workflows;
        for (const Standing& standing : standings) {
            for (const Run& run : standing.matches + standing.siblings) {
                if (run.state == State::Pending || run.state == State::Failed)
                    workflows << run.workflow;
            }
        }
        if (m_filter && m_filter->stuck && m_filter->workflow)
            m_measured << *m_filter->workflow;
        const bool isFresh = !m_measured.isEmpty() || (m_filter && m_filter->stuck);
        if (!m_measured.contains(workflows) && !(isFresh && m_store.ledger().thresholds.complete))
            TRY(measureThresholds(m_store, {.workflows = m_measured += workflows, .afresh = !isFresh}));
        m_plan.thresholds = m_store.ledger().thresholds;
        return {};
    }

    Verdict verdictOn(const RunRef& listed, const Standing& standing, const Circumstances& circumstances) const
    {
        const Run& run = standing.matches.first();
        if (isAmbiguous(listed))
            return {Permission::Refused, Reason::AmbiguousKey};
        // Since it was listed, its row number may have passed to another key, or it may have left the filter.
        if (run.keyCells != listed.keyCells || (m_filter && !m_filter->admits(run.state)))
            return {Permission::Refused, Reason::Moved};
        Verdict verdict = judgeStanding(m_plan.action, standing, circumstances);
        if (verdict.permits(true) && m_plan.action == Action::Release && run.state == State::Failed && !asksForFailed())
            return {Permission::Refused, Reason::FailedNotAskedFor};
        return verdict;
    }

    Result<> addSteps(const QList<qsizetype>& places, const QList<Standing>& standings)
    {
        TRY(measureFor(standings));
        const Circumstances circumstances = m_store.ledger().circumstances(m_plan.madeAt);
        const QList<Clues> clues = TRY(gatherClues(m_store, standings));
        const QSet<qsizetype> released = TRY(releasedAlready(m_store, m_plan, standings));
        for (const auto& [index, standing] : std::views::enumerate(standings)) {
            Step& step = m_plan.steps[places[index]];
            step = {.run = m_runs[places[index]], .verdict = {Permission::Refused, Reason::Gone}};
            if (standing.matches.isEmpty())
                continue;
            const Run& run = standing.matches.first();
            step = {.run = step.run,
                    .id = run.id,
                    .workflow = *m_words.insert(run.workflow),
                    .state = run.state,
                    .version = m_versions.of(run.row),
                    .lastSign = run.signs.lastSign,
                    .verdict = released.contains(index) ? Verdict{Permission::Refused, Reason::AlreadyReleased}
                                                        : verdictOn(step.run, standing, circumstances),
                    .storedState = *m_words.insert(run.storedState),
                    .size = charactersIn(run.row),
                    .clues = clues[index]};
            if (!step.verdict.permits(m_runs.size() == 1))
                continue;
            m_usedUp += run.attemptsUsedUp ? 1 : 0;
            if (!standing.siblings.isEmpty())
                m_siblings << listOf(standing.siblings, &Run::identity);
        }
        return {};
    }

    void addNotes()
    {
        QStringList& notes = m_plan.notes;
        if (m_plan.holds == Holds::Locks) {
            notes << tr(
                "The next worker to ask will get the lock. If its holder is still at work, the two will run at once.");
        } else {
            notes << whatHappensNext(m_plan.action, m_plan.releaseBy);
            if (m_plan.action != Action::MarkDone)
                notes << tr("The ledger cannot show whether the work already happened. If it did, running it again "
                            "repeats it.");
        }
        addNotesOnClues(m_plan, m_store.ledger());
        if (m_usedUp > 0 && m_plan.action == Action::Release && !m_plan.deletes)
            notes << tr("For %1, attempts are used up, so this frees nothing.").arg(countedRuns(m_usedUp));
        const QSet<Row> planned = m_siblings.isEmpty() ? QSet<Row>() : setOf(m_runs, &RunRef::identity);
        const qint64 stillBlocked = std::ranges::count_if(
            m_siblings, [&](const QList<Row>& others) { return !planned.contains(setOf(others)); });
        if (stillBlocked > 0 && m_plan.action == Action::Release)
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
                m_plan.steps << Step{.run = {{}, {Cell::ofText(key)}},
                                     .verdict = {Permission::Refused, Reason::KeyNotFound}};
        }
    }

    Store& m_store;
    Plan m_plan;
    std::optional<Filter> m_filter;
    NamedKeys m_named;
    Versions m_versions;
    QList<RunRef> m_runs;
    QSet<QString> m_measured;     ///< Workflows.
    QSet<QString> m_words;        ///< So that steps share the texts that they repeat.
    QList<QList<Row>> m_siblings; ///< Of each run that will change and has some.
    qint64 m_usedUp = 0;
};

} // namespace

Result<Plan> planRepair(Store& store, Action action, const Filter& filter)
{
    RunPlanner planner(store, TRY(beginPlan(store, action)), filter);
    if (filter.stuck)
        TRY(measureThresholdsFor(store, {.stuck = true, .workflow = filter.workflow}, true));
    TRY(planner.list());
    return planner.finish();
}

Result<Plan> planRepair(Store& store, Action action, const QList<RunRef>& selection)
{
    RunPlanner planner(store, TRY(beginPlan(store, action)));
    planner.select(selection);
    return planner.finish();
}

} // namespace ledgerdesk
