#include "core/service/session.h"

#include "core/base/discard.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/service/counting.h"
#include "core/service/opening.h"

#include <QScopedValueRollback>

namespace ledgerdesk {

namespace {

/// Those that are stuck, and those that only some other time than their first keeps from being so.
QSet<qint64> silentClaimsIn(const Summary& summary)
{
    QSet<qint64> ids;
    summary.each({.states = {State::Pending}}, [&](const Slice&, const Tally& tally) {
        if (summary.now > tally.stuckFrom ||
            (tally.bucket != undated && summary.now - tally.bucket > summary.grain + 15min))
            ids << tally.ids.low;
    });
    return ids;
}

FilterFigures viewOf(const Summary& summary, const Summary& whole, const Filter& filter, const Zone& zone)
{
    FilterFigures view{
        .filter = filter, .workflows = whole.workflows(), .complete = summary.isComplete() && whole.isComplete()};
    const Filter all = filter.scope();
    Filter matching = all;
    matching.states = filter.states;
    matching.stuck = filter.stuck;
    matching.age = filter.age;
    view.all = figuresOf(summary, all, zone);
    matching = withoutHidingIncident(matching);
    view.matching = matching == all ? view.all : figuresOf(summary, matching, zone);
    if (filter.stuck)
        view.stuckByWorkflow = workflowsOf(summary, matching);
    whole.each({.stuck = true}, [&](const Slice&, const Tally& tally) {
        view.stuckInLedger += tally.rows;
        view.stuckIds << tally.ids.low;
    });
    std::ranges::sort(view.stuckIds);
    view.stuck = summary.rows({.stuck = true, .workflow = filter.workflow});
    return view;
}

} // namespace

Session::Session(const Ledger& ledger, Zone zone) : m_ledger(ledger), m_scheduler(ledger), m_zone(std::move(zone))
{
    m_whole = startSummary({});
    QTimer::singleShot(150ms, this, &Session::lookForWorkflowData); // The first rows come first.
    QTimer::singleShot(150ms, this, &Session::lookForIncidents);
    connect(this, &Session::summaryChanged, this, [this] {
        if (m_span)
            setSpan(m_span);
        if (m_whole->summary().isComplete())
            m_following.repeat([this] { lookForIncidents(); });
    });
    connect(this, &Session::rowsChanged, this, &Session::lookForIncidents);
    connect(this, &Session::viewChanged, this, &Session::addUpMoney);
}

void Session::addUpMoney()
{
    const std::pair of{m_view->stuckIds + QList{m_view->stuckInLedger},
                       m_filter.workflow}; // Claims may share an id there.
    if (!m_ledger.definition.integrations.amount || !m_view->complete || std::exchange(m_addedUp, of) == of)
        return;
    m_adding.replace(
        this,
        [ledger = m_ledger, summary = live().summary(), workflow = m_filter.workflow](Job& job) {
            return job.on(ledger).stuckMoney(summary, {.workflow = workflow});
        },
        [this](const Result<Totals>& totals) {
            m_stuckMoney = totals.value_or(Totals());
            if (!totals)
                m_addedUp.reset();
            emit moneyChanged();
        });
}

void Session::lookForIncidents()
{
    m_following.replace(
        this, [ledger = m_ledger](Job& job) { return job.on(ledger).openIncidents(); },
        [this](const Result<QList<Incident>>& incidents) {
            if (incidents)
                discardInBackground(std::exchange(m_incidents, *incidents));
            emit incidentsChanged();
        });
}

std::unique_ptr<LiveSummary> Session::startSummary(const Filter& scope)
{
    auto summary = std::make_unique<LiveSummary>(m_scheduler, scope, grainFor(m_zone, m_ledger.naiveZone));

    connect(summary.get(), &LiveSummary::changed, this, &Session::onSummary);
    return summary;
}

Instant Session::now() const
{
    const bool standsStill = m_ledger.definition.address.engine == Engine::Csv && m_clockRead != Instant();
    return standsStill ? m_clockRead : localNow() + m_clockOffset;
}

void Session::setZone(const Zone& zone)
{
    m_zone = zone;
    if (grainFor(m_zone, m_ledger.naiveZone) < m_whole->summary().grain) {
        m_narrowed.reset();
        m_whole = startSummary({});
    }
    emit zoneChanged();
    computeView();
}

void Session::setSpan(std::optional<Duration> span)
{
    const bool isNew = std::exchange(m_span, span) != span;
    const Filter before = m_filter;
    {
        const QScopedValueRollback sliding(m_sliding, true);
        setRange(span.transform([this](Duration length) { return now() - length; }), {});
    }
    if (isNew && m_filter == before)
        emit filterChanged();
}

void Session::setFilter(Filter filter)
{
    if (!m_sliding && (filter.since != m_filter.since || filter.until != m_filter.until))
        m_span.reset();
    filter = m_whole->summary().widened(std::move(filter));
    if (filter == m_filter)
        return;
    m_filter = std::move(filter);
    computeView();
    emit filterChanged();
}

void Session::setRange(std::optional<Instant> since, std::optional<Instant> until)
{
    Filter filter = m_filter;
    filter.since = since;
    filter.until = until;
    setFilter(filter);
}

void Session::recount()
{
    m_whole->countAll();
    if (m_narrowed)
        m_narrowed->countAll();
    if (m_workflowData && m_workflowData->tables.isEmpty() && !m_workflowData->problems.isEmpty())
        lookForWorkflowData();
    emit rowsChanged();
}

void Session::onSummary()
{
    const Summary& summary = m_whole->summary();
    if (summary.now != m_clockRead && !summary.slices.isEmpty()) {
        // Each reading is already old when it arrives, the more so after a long count, so a sudden drop is not
        // believed.
        const Duration offset = summary.now - localNow();
        m_clockOffset = m_clockRead == Instant() ? offset : std::max(offset, m_clockOffset - 1s);
        m_clockRead = summary.now;
    }
    if (summary.isComplete() && !std::exchange(m_ledger.thresholds, summary.thresholds).agreesWith(summary.thresholds))
        emit thresholdsChanged();
    computeView();
    emit summaryChanged();
    if (m_remapped)
        emit outdated(*m_remapped);
    else if (isDueForALook())
        examineAgain();
}

bool Session::isDueForALook() const
{
    const Summary& summary = m_whole->summary();
    if (m_learning.isBusy() || !needsAnotherLook(m_ledger, summary))
        return false;
    if (missedWords(m_ledger, summary.stateWords()))
        return true;
    return summary.isComplete() && m_nextLook.hasExpired() &&
           (!m_examinedClaims || !m_examinedClaims->contains(silentClaimsIn(summary)));
}

void Session::examineAgain()
{
    const Summary& summary = m_whole->summary();
    m_examinedClaims = summary.isComplete() ? std::optional(silentClaimsIn(summary)) : std::nullopt;
    m_nextLook.setRemainingTime(summary.isComplete() ? 30s : 0s);
    m_learning.replace(
        this, [ledger = m_ledger, summary](Job& job) { return lookAgain(job.on(ledger).store(), ledger, summary); },
        [this, words = summary.stateWords()](const Result<Ledger>& again) {
            if (!again)
                return m_examinedClaims.reset();
            m_ledger.knownWords << words;
            m_ledger.knownWords.removeDuplicates();
            if (again->mapping.states != m_ledger.mapping.states ||
                again->mapping.heartbeats != m_ledger.mapping.heartbeats ||
                listOf(again->doubts, &Doubt::id) != listOf(m_ledger.doubts, &Doubt::id))
                emit outdated(*(m_remapped = *again));
        });
}

void Session::computeView()
{
    if (m_narrowed && m_narrowed->summary().scope.workflow != m_filter.workflow)
        m_narrowed.reset();
    if (!m_narrowed && !m_whole->summary().answers(m_filter))
        m_narrowed = startSummary({.workflow = m_filter.workflow});
    if (live().summary().slices.isEmpty())
        return m_computing.drop();
    m_computing.replace(
        this,
        [summary = live().summary(), whole = m_whole->summary(), filter = m_filter, zone = m_zone](Job&) {
            return viewOf(summary, whole, filter, zone);
        },
        [this](FilterFigures view) {
            m_view = std::move(view);
            emit viewChanged();
            if (const qint64 claims =
                    m_view->complete ? m_alarm.note(m_view->stuckIds, m_view->stuckInLedger, localNow()) : 0;
                claims > 0)
                emit newlyStuck(claims);
        });
}

void Session::lookForWorkflowData()
{
    m_discovering.replace(
        this, [definition = m_ledger.definition](Job& job) { return findWorkflowData(definition, job.stop()); },
        [this](const Result<WorkflowData>& workflowData) {
            m_workflowData = workflowData
                                 ? *workflowData
                                 : WorkflowData{m_ledger.definition,
                                                {},
                                                {tr("Tables of state could not be looked for. F5 tries again. %1")
                                                     .arg(workflowData.error().message)}};
            emit workflowDataFound();
        });
}

void Session::apply(JobQueue& jobs, const Ledger& table, const Plan& plan, const QString& reason, QObject* receiver,
                    const ApplyProgress& progress, const std::function<void(Result<RepairResult>)>& done)
{
    if (!m_lock.use())
        return done(fail(Error::Kind::Refused, tr("The ledger is read-only. Unlock it to make repairs.")));
    if (m_remapped)
        return done(
            fail(Error::Kind::Refused,
                 tr("Rows have turned up that change what this ledger is taken to mean. Close this, and look again.")));
    m_lastRepaired = table.title();
    jobs.enqueue(
        receiver,
        [table, plan, reason, progress](Job& job) {
            return job.on(table).apply(
                plan, reason, [&](qint64 applied, qint64 total) { job.post([=] { progress(applied, total); }); });
        },
        [session = QPointer(this), plan, done](const Result<RepairResult>& report) {
            if (session) {
                QList<qint64> ids;
                if (plan.holds == Holds::Runs && !plan.actions.contains(Action::Close) && !plan.destination)
                    ids = listOf(plan.steps, &Step::id);
                session->m_whole->noteChanged(ids);
                if (session->m_narrowed)
                    session->m_narrowed->noteChanged(ids);
                if (plan.destination) // Workers have changed rows anywhere.
                    session->m_whole->countAll();
                emit session->rowsChanged();
            }
            done(report);
        });
}

} // namespace ledgerdesk
