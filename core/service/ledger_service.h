#pragma once

#include "core/model/document.h"
#include "core/model/export_request.h"
#include "core/model/history.h"
#include "core/model/incident.h"
#include "core/model/page_query.h"
#include "core/model/plan.h"
#include "core/model/repair_request.h"
#include "core/model/trigger.h"

#include <memory>
#include <stop_token>

namespace ledgerdesk {

class Store;

/// All that can be asked of one opened ledger, or of a table of entries. Its calls block, and it belongs to the thread
/// that first uses it.
class LedgerService {
public:
    explicit LedgerService(const Ledger& ledger, const std::stop_token& stop = {});
    ~LedgerService();

    const Ledger& ledger() const;
    /// Begins other work, which that stop interrupts.
    void begin(const Thresholds& thresholds, const std::stop_token& stop);
    /// For this layer.
    Store& store() { return *m_store; }

    Result<Instant> now();
    /// In that order, and sped up by the summary.
    Result<Runs> page(const Summary& summary, const PageQuery& query, const RunOrder& order);
    /// Up to `query.limit` runs, newest first, a page at a time.
    Result<> list(const PageQuery& query, const std::function<void(const Runs&)>& take);
    Result<RunDetails> details(const Run& run);
    /// See parseKeyList().
    Result<QStringList> keysIn(const QString& list);

    Result<Overview> overview(const Summary& whole, const Filter& filter, const Zone& zone);
    /// By workflow, and in each of those buckets.
    Result<RunTimeFigures> runTimes(const Summary& summary, const Filter& filter, const QList<Bucket>& buckets);
    Result<Ranking> topErrors(const Summary& whole, const Filter& filter, qsizetype limit);
    Result<Ranking> topDuplicates(const Summary& whole, const Filter& filter, qsizetype limit);
    Result<Totals> stuckMoney(const Summary& whole, const Filter& filter);
    /// What could tie a file, or else a table, to the runs that match.
    Result<EvidenceShape> evidenceShape(const Filter& filter, const QString& file, const QString& table);
    /// Statements for the indexes that would spare a large ledger its scans.
    Result<QStringList> helpfulIndexes(const Summary& summary);
    /// It looks for the workflow data itself unless that is given.
    Result<Health> health(const Summary& whole, const Zone& zone, const std::optional<WorkflowData>& beside,
                          const std::function<void(const Health&)>& progress);

    /// Changes nothing.
    Result<Plan> plan(const RepairRequest& request);
    /// Everything but the want of a reason is in the result, since some batches may have been committed.
    Result<RepairResult> apply(const Plan& plan, const QString& reason, const ApplyProgress& progress);
    Result<TriggerWork> triggerWork(Action action, Instant cutoff);
    Result<> runTriggerWork(Action action, Instant cutoff, const QString& reason);

    Result<AuditEntries> audit(const AuditQuery& query);
    /// With what has become of each key, and without snapshots.
    Result<History> history(const AuditQuery& query);
    Result<Incident> incident(const QString& repair);
    /// With released keys that have yet to be done, newest first.
    Result<QList<Incident>> openIncidents();
    /// The latest release that deleted the row of a key which the filter looks for.
    Result<std::optional<HistoryEntry>> deletedKey(const Filter& filter);

    Result<Exported> writeRuns(const ExportRequest& request, const ExportProgress& progress);
    /// That of the tables of entries too.
    Result<Exported> writeAudit(const ExportRequest& request, const ExportProgress& progress);
    /// Counts the ledger afresh. `progress` is told what is being read.
    Result<Document> report(const ReportRequest& request, const std::function<void(const QString&)>& progress);

private:
    Result<WorkflowData> workflowData() const;

    std::unique_ptr<Store> m_store;
};

} // namespace ledgerdesk
