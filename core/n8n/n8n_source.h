#pragma once

#include "core/base/result.h"
#include "core/model/execution.h"
#include "core/model/table.h"
#include "core/n8n/workflow.h"

#include <QHash>

#include <stop_token>

namespace ledgerdesk {

/// What a Remove Duplicates node remembers.
struct DedupeHistory {
    QString workflowId;
    QString nodeId; ///< Empty if the workflow's nodes share it.
    QString value;  ///< As JSON text.
    std::optional<Instant> updated;
};

struct DataTable {
    QString name;
    TableName rows;
    std::optional<Instant> updated;
};

/// Where an execution ended.
struct LastNode {
    QString name;
    QString error;
};

/// An execution as n8n keeps it, before its relatives are known.
struct ExecutionRecord {
    qint64 id = 0;
    QString status;
    bool hasStopped = false;
    bool isDeleted = false;
    QString workflowId;
    std::optional<Instant> waitTill;
    QString mode;
    qint64 retryOf = 0;
    qint64 retrySuccessId = 0;

    Execution::Status state() const;
};

/// One n8n, by its database or its API, which this only ever reads. It belongs to the thread that first uses it.
class N8nSource {
public:
    virtual ~N8nSource() = default;

    virtual void setStop(std::stop_token stop) = 0;
    virtual Result<> connect() = 0;

    /// One for each id that n8n has, or has a retry of.
    Result<QHash<qint64, Execution>> executions(QList<qint64> ids, int parentLevels = 5);
    virtual Result<LastNode> lastNodeOf(qint64 execution) = 0;
    /// Those that are not archived, each as it runs: in its published version, if it has one.
    virtual Result<QList<N8nWorkflow>> workflows() = 0;
    virtual Result<QList<DedupeHistory>> histories() = 0;
    virtual Result<QList<DataTable>> dataTables() = 0;
    /// False where that cannot be told.
    virtual Result<bool> isVersion2() = 0;

protected:
    virtual Result<QList<ExecutionRecord>> recordsOf(const QList<qint64>& ids) = 0;
    /// Every retry with a higher id than that one, which recordsOf() has been asked for.
    virtual Result<QList<ExecutionRecord>> retriesAfter(qint64 id) = 0;
    /// By id.
    virtual Result<QHash<QString, QString>> workflowNames(const QStringList& ids) = 0;
    /// What called each of these sub-workflows, where n8n has kept that.
    virtual Result<QHash<qint64, qint64>> callersOf(const QList<Execution>& executions) = 0;

private:
    Result<> addRetries(QHash<qint64, Execution>& executions, const QList<qint64>& ids);
    Result<> addParents(QHash<qint64, Execution>& executions, int levels);

    QHash<qint64, qint64> m_parents; ///< Which never change. Zero where n8n has not kept it.
};

} // namespace ledgerdesk
