#include "core/n8n/n8n_source.h"

#include "core/base/lists.h"

#include <QSet>

namespace ledgerdesk {

using Status = Execution::Status;

Status ExecutionRecord::state() const
{
    static const QHash<QString, Status> words{{"new", Status::Queued},      {"running", Status::Running},
                                              {"waiting", Status::Waiting}, {"success", Status::Succeeded},
                                              {"error", Status::Failed},    {"failed", Status::Failed},
                                              {"crashed", Status::Crashed}, {"canceled", Status::Cancelled}};
    // A word that we do not know must not pass for an end.
    const Status said = words.value(status, hasStopped ? Status::Unrecorded : Status::Running);
    // With saving off, an execution that has ended is only marked deleted, and still says running.
    return isAlive(said) && isDeleted ? Status::Unrecorded : said;
}

Result<QHash<qint64, Execution>> N8nSource::executions(QList<qint64> ids, int parentLevels)
{
    QHash<qint64, Execution> found;
    ids.removeAll(0);
    if (ids.isEmpty())
        return found;

    const QList<ExecutionRecord> records = TRY(recordsOf(ids));
    const QHash<QString, QString> names = TRY(workflowNames(setOf(records, &ExecutionRecord::workflowId).values()));
    for (const ExecutionRecord& record : records) {
        const Instant never(std::chrono::sys_days(std::chrono::year(2999) / 1 / 1));
        Execution& execution =
            found[record.id] = {.id = record.id,
                                .status = record.state(),
                                .workflowId = record.workflowId,
                                .workflowName = names.value(record.workflowId),
                                .waitsUntil = record.waitTill < never ? record.waitTill : std::nullopt,
                                .isSubWorkflow = record.mode == "integrated"};
        if (record.retrySuccessId > 0) // The retry's own row may not have been saved.
            execution.retries << Execution::Relative{record.retrySuccessId, Status::Succeeded};
    }
    if (parentLevels > 0)
        TRY(addParents(found, parentLevels));
    TRY(addRetries(found, ids)); // Last, so that none begun meanwhile is missed.
    return found;
}

// A retry comes after what it retries.
Result<> N8nSource::addRetries(QHash<qint64, Execution>& executions, const QList<qint64>& ids)
{
    QHash<qint64, QList<qint64>> origins;
    for (const qint64 id : ids)
        origins[id] = {id};
    QList<ExecutionRecord> retries = TRY(retriesAfter(std::ranges::min(ids)));
    std::ranges::sort(retries, {}, &ExecutionRecord::id);
    for (const ExecutionRecord& retry : std::as_const(retries)) {
        for (const qint64 origin : origins.value(retry.retryOf)) {
            origins[retry.id] << origin;
            Execution& execution = executions[origin];
            execution.id = origin;
            for (const Execution::Relative relative :
                 {Execution::Relative{retry.id, retry.state()}, {retry.retrySuccessId, Status::Succeeded}}) {
                if (relative.id > 0 && !std::ranges::contains(execution.retries, relative.id, &Execution::Relative::id))
                    execution.retries << relative;
            }
            std::ranges::sort(execution.retries, {}, &Execution::Relative::id);
        }
    }
    return {};
}

Result<> N8nSource::addParents(QHash<qint64, Execution>& executions, int levels)
{
    QList<Execution> ended = executions.values();
    ended.removeIf([](const Execution& execution) { return !execution.isSubWorkflow || isAlive(execution.status); });
    QList<Execution> unread = ended;
    unread.removeIf([this](const Execution& execution) { return m_parents.contains(execution.id); });
    const QHash<qint64, qint64> callers = TRY(callersOf(unread));
    for (const Execution& execution : std::as_const(unread))
        m_parents[execution.id] = callers.value(execution.id);

    const QHash<qint64, Execution> parents = TRY(this->executions(
        listOf(ended, [this](const Execution& execution) { return m_parents.value(execution.id); }), levels - 1));
    for (const Execution& execution : std::as_const(ended)) {
        if (const Execution parent = parents.value(m_parents.value(execution.id)); parent.id > 0)
            executions[execution.id].parents << Execution::Relative{parent.id, parent.status} << parent.retries
                                             << parent.parents;
    }
    return {};
}

} // namespace ledgerdesk
