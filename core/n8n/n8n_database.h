#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/n8n_tables.h"
#include "core/model/integrations.h"
#include "core/n8n/n8n_source.h"

namespace ledgerdesk {

/// n8n by its own database.
class N8nDatabase : public N8nSource {
public:
    explicit N8nDatabase(N8nLink link, std::stop_token stop = {});

    void setStop(std::stop_token stop) final { m_connection.setStop(std::move(stop)); }
    Result<> connect() override;

    Result<LastNode> lastNodeOf(qint64 execution) override;
    Result<QList<N8nWorkflow>> workflows() override;
    Result<QList<DedupeHistory>> histories() override;
    Result<QList<DataTable>> dataTables() override;
    Result<bool> isVersion2() override;

protected:
    Result<QList<ExecutionRecord>> recordsOf(const QList<qint64>& ids) override;
    Result<QList<ExecutionRecord>> retriesAfter(qint64 id) override;
    Result<QHash<QString, QString>> workflowNames(const QStringList& ids) override;
    Result<QHash<qint64, qint64>> callersOf(const QList<Execution>& executions) override;

private:
    Result<QList<Row>> read(const QString& table, const QStringList& columns, const QString& where = {});
    Result<QList<ExecutionRecord>> recordsWhere(const QString& condition);
    /// Rows of workflow_entity, with the nodes and connections of the published version in place of the draft's.
    Result<QList<Row>> publishedWorkflows();
    /// The rows of execution_data that are short enough to read, as id and data.
    Result<QList<Row>> dataOf(const QList<qint64>& ids, qint64 longest);

    N8nLink m_link;
    Connection m_connection;
    std::optional<N8nTables> m_tables;
};

} // namespace ledgerdesk
