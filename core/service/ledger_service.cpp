#include "core/service/ledger_service.h"

#include "core/base/text.h"
#include "core/export/export.h"
#include "core/health/health.h"
#include "core/incident/amounts.h"
#include "core/incident/deliver.h"
#include "core/incident/follow_up.h"
#include "core/incident/propose_match.h"
#include "core/incident/reconcile.h"
#include "core/incident/saved_plan.h"
#include "core/incident/sendable.h"
#include "core/model/rules/rules.h"
#include "core/repair/apply.h"
#include "core/repair/history.h"
#include "core/repair/plan_runs.h"
#include "core/repair/undo.h"
#include "core/report/compose.h"
#include "core/report/incident_report.h"
#include "core/service/counting.h"
#include "core/service/demo_worker.h"
#include "core/service/opening.h"
#include "core/service/passwords.h"
#include "core/service/stores.h"
#include "core/store/read_in_parts.h"
#include "core/summary/measure_run_times.h"
#include "core/summary/measure_thresholds.h"
#include "core/summary/narrowing.h"
#include "core/summary/overview.h"
#include "core/summary/pager.h"
#include "core/summary/run_order.h"
#include "core/workflow_data/entry_plans.h"

namespace ledgerdesk {

namespace {

struct Planner {
    Store& store;

    Result<Plan> operator()(const RepairMatching& asked) const
    {
        TRY(confirmWords());
        return heldAgainstRows(TRY(planRepair(store, asked.action, asked.filter)));
    }
    Result<Plan> operator()(const RepairSelected& asked) const
    {
        TRY(confirmWords());
        return heldAgainstRows(TRY(planRepair(store, asked)));
    }
    Result<Plan> operator()(const Reconcile& asked) const
    {
        TRY(confirmWords());
        return heldAgainstRows(TRY(planReconciliation(store, asked)));
    }
    Result<Plan> operator()(const ResumePlan& asked) const
    {
        TRY(confirmWords());
        Plan plan = TRY(resumePlan(store, asked));
        return std::ranges::any_of(plan.actions, isJudged) && plan.holds == Holds::Runs
                   ? heldAgainstRows(std::move(plan))
                   : plan;
    }
    Result<Plan> operator()(DeliverRuns asked) const
    {
        TRY(confirmWords());
        if (asked.destination.signing != Signing::None && asked.destination.secret.isEmpty())
            asked.destination.secret = signingSecretFor(asked.destination.url, store.stop());
        if (asked.destination.url == demoWorker)
            TRY(demoWorkerOf(store.ledger()));
        return planDelivery(store, asked);
    }
    Result<Plan> operator()(const CloseKeys& asked) const { return planClosing(store, asked); }
    Result<Plan> operator()(const UndoRepair& asked) const { return planUndo(store, asked.repair, asked.keys); }
    Result<Plan> operator()(const SetEntry& asked) const { return planSet(store, asked.entry, asked.typed); }
    Result<Plan> operator()(const RemoveId& asked) const { return planRemoveId(store, asked.list, asked.id); }
    Result<Plan> operator()(const RemoveEntries& asked) const { return planRemove(store, asked.entries); }
    Result<Plan> operator()(const BreakLocks& asked) const { return planBreak(store, asked.locks); }
    Result<Plan> operator()(const PurgeEntries& asked) const { return planPurge(store, asked.among, asked.purge); }
    Result<Plan> operator()(const ImportList& asked) const { return planImportList(store, asked.list, asked.prefix); }

    /// A plan is only as good as its mapping, and a sample can miss the one rare word that changes what "pending"
    /// means.
    Result<> confirmWords() const
    {
        const Ledger& ledger = store.ledger();
        if (ledger.sawAllWords)
            return {};
        const Ledger again = TRY(openLedger(ledger.definition, {.allWords = true, .stop = store.stop()}));
        if (again.mapping.states != ledger.mapping.states)
            return fail(Error::Kind::Refused, tr("The table has state words that its newest rows did not show. Wait "
                                                 "until it has been counted, and try again."));
        const Doubt* barring = doubtThatBars(again, Action::MarkDone);
        return barring ? fail(waitFor(*barring)) : Result<>();
    }

    Result<Plan> heldAgainstRows(Plan plan) const
    {
        TRY(holdAgainst(store, plan));
        return plan;
    }
};

} // namespace

LedgerService::LedgerService(const Ledger& ledger, const std::stop_token& stop) : m_store(makeStore(ledger, stop)) {}

LedgerService::~LedgerService() = default;

const Ledger& LedgerService::ledger() const
{
    return m_store->ledger();
}

void LedgerService::begin(const Thresholds& thresholds, const std::stop_token& stop)
{
    m_store->useThresholds(thresholds);
    m_store->setStop(stop);
}

Result<WorkflowData> LedgerService::workflowData() const
{
    return findWorkflowData(ledger().definition, m_store->stop());
}

Result<Instant> LedgerService::now()
{
    return m_store->recentClock();
}

Result<Runs> LedgerService::page(const Summary& summary, const PageQuery& query, const RunOrder& order)
{
    return order == RunOrder() ? readPage(*m_store, summary, query) : readSorted(*m_store, summary, query, order);
}

Result<> LedgerService::list(const PageQuery& query, const std::function<void(const Runs&)>& take)
{
    return eachPage(*m_store, query, take);
}

Result<RunDetails> LedgerService::details(const Run& run)
{
    return readRunDetails(*m_store, run);
}

Result<QStringList> LedgerService::keysIn(const QString& list)
{
    return parseKeyList(list, keySourceOf(*m_store));
}

Result<Overview> LedgerService::overview(const Summary& whole, const Filter& filter, const Zone& zone)
{
    return overviewOf(TRY(summaryFor(*m_store, whole, filter)), filter, zone);
}

Result<RunTimeFigures> LedgerService::runTimes(const Summary& summary, const Filter& filter,
                                               const QList<Bucket>& buckets)
{
    return measureRunTimes(*m_store, summary, filter, buckets);
}

Result<Ranking> LedgerService::topErrors(const Summary& whole, const Filter& filter, qsizetype limit)
{
    return commonestErrors(*m_store, whole, filter, limit);
}

Result<Ranking> LedgerService::topDuplicates(const Summary& whole, const Filter& filter, qsizetype limit)
{
    return mostDuplicatedKeys(*m_store, whole, filter, limit);
}

Result<Totals> LedgerService::stuckMoney(const Summary& whole, const Filter& filter)
{
    return stuckAmounts(*m_store, whole, filter);
}

Result<EvidenceShape> LedgerService::evidenceShape(const Filter& filter, const QString& file, const QString& table)
{
    return examineEvidence(*m_store, filter, file, table);
}

Result<QStringList> LedgerService::helpfulIndexes(const Summary& summary)
{
    return indexAdvice(*m_store, summary);
}

Result<Health> LedgerService::health(const Summary& whole, const Zone& zone, const std::optional<WorkflowData>& beside,
                                     const std::function<void(const Health&)>& progress)
{
    return checkHealth(*m_store, whole, zone, [&] { return beside ? *beside : workflowData(); }, progress);
}

Result<Plan> LedgerService::plan(const RepairRequest& request)
{
    return std::visit(Planner{*m_store}, request);
}

Result<RepairResult> LedgerService::apply(const Plan& plan, const QString& reason, const ApplyProgress& progress)
{
    if (plan.destination)
        return deliver(*m_store, plan, reason, progress,
                       plan.destination->url == demoWorker ? TRY(demoWorkerOf(ledger())) : postOnce);
    if (plan.actions == QList{Action::Close})
        return closeKeys(*m_store, plan, reason);
    // A table may have gained a row while the preview was being read. A file is as it was.
    const bool mayBeStale = plan.grounds && plan.grounds->file.isEmpty();
    return applyPlan(*m_store, mayBeStale ? TRY(judgedAgain(*m_store, plan)) : plan, reason, m_store->stop(), progress);
}

Result<TriggerWork> LedgerService::triggerWork(Action action, Instant cutoff)
{
    return triggerWorkOf(*m_store, action, cutoff);
}

Result<> LedgerService::runTriggerWork(Action action, Instant cutoff, const QString& reason)
{
    return changeTrigger(*m_store, action, cutoff, reason);
}

Result<AuditEntries> LedgerService::audit(const AuditQuery& query)
{
    return m_store->audit(query);
}

Result<History> LedgerService::history(const AuditQuery& query)
{
    return readHistory(*m_store, query);
}

Result<Incident> LedgerService::incident(const QString& repair)
{
    return readIncident(*m_store, repair);
}

Result<QList<Incident>> LedgerService::openIncidents()
{
    return readOpenIncidents(*m_store);
}

Result<std::optional<HistoryEntry>> LedgerService::deletedKey(const Filter& filter)
{
    return findDeletedKey(*m_store, filter);
}

Result<Exported> LedgerService::writeRuns(const ExportRequest& request, const ExportProgress& progress)
{
    return exportRuns(*m_store, request, progress);
}

Result<Exported> LedgerService::writeAudit(const ExportRequest& request, const ExportProgress& progress)
{
    const WorkflowData beside = TRY(workflowData());
    return exportAudit({ledger(), beside}, m_store->opener(), request, progress);
}

Result<Document> LedgerService::report(const ReportRequest& request,
                                       const std::function<void(const QString&)>& progress)
{
    if (!request.repair.isEmpty())
        return composeIncidentReport(*m_store, request);
    progress(tr("Counting…"));
    const auto [counted, whole] = TRY(countLedger(ledger(), {}, request.zone, m_store->stop()));
    return composeReport(*makeStore(counted, m_store->stop()), whole, TRY(workflowData()), request, progress);
}

} // namespace ledgerdesk
