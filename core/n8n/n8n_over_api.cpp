#include "core/n8n/n8n_over_api.h"

#include "core/backends/sql/copies/data_tables.h"
#include "core/base/lists.h"
#include "core/model/stored_time.h"
#include "core/n8n/execution_list.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QUrl>

#include <mutex>

namespace ledgerdesk {

namespace {

/// What has been read from one n8n with one key. All threads share it, so that they do not each page through it.
struct Known {
    std::mutex mutex;
    ExecutionList executions;
    QHash<QString, QString> workflowNames;
    QHash<qint64, qint64> callers;
};

std::shared_ptr<Known> knownOf(const N8nApi& api)
{
    static std::mutex mutex;
    static QHash<QString, std::shared_ptr<Known>> all;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<Known>& known = all[api.address().text() + '\n' + api.key()];
    if (!known)
        known = std::make_shared<Known>();
    return known;
}

qint64 callerIn(const QJsonObject& execution)
{
    return execution["data"]["parentExecution"]["executionId"].toVariant().toLongLong();
}

class N8nOverApi : public N8nSource {
public:
    N8nOverApi(const Address& address, const std::stop_token& stop) : m_api(address, stop), m_known(knownOf(m_api)) {}

    void setStop(std::stop_token stop) override { m_api.setStop(std::move(stop)); }

    Result<> connect() override
    {
        for (const QString& list : m_isConnected ? QStringList() : QStringList{"executions", "workflows"})
            TRY(m_api.each(list, [](const QJsonObject&) { return Result<bool>(false); }, 1));
        m_isConnected = true;
        return {};
    }

    Result<LastNode> lastNodeOf(qint64 execution) override
    {
        const QJsonObject whole = TRY(withData(execution));
        const QJsonValue result = whole["data"]["resultData"];
        return LastNode{result["lastNodeExecuted"].toString(), result["error"]["message"].toString()};
    }

    Result<QList<N8nWorkflow>> workflows() override
    {
        QList<N8nWorkflow> found;
        for (const QJsonObject& item : TRY(allWorkflows())) {
            if (item["isArchived"].toBool())
                continue;
            const QJsonObject running = item["activeVersion"].toObject(item);
            found << workflowOf(running["nodes"].toArray(), running["connections"].toObject());
            found.last().id = item["id"].toString();
            found.last().name = item["name"].toString();
            const QJsonValue remembered = item["staticData"];
            found.last().staticData =
                remembered.toString(QJsonDocument(remembered.toObject()).toJson(QJsonDocument::Compact));
        }
        std::ranges::sort(found, {}, &N8nWorkflow::name);
        return found;
    }

    Result<QList<DedupeHistory>> histories() override { return {}; }

    Result<QList<DataTable>> dataTables() override
    {
        const Result<QList<ListedDataTable>> tables = listDataTables(m_api);
        if (!tables && tables.error().kind == Error::Kind::Denied) // A key need not have that scope.
            return {};
        return listOf(TRY(tables), [](const ListedDataTable& table) {
            return DataTable{
                table.name, {{}, table.uniqueName}, readTime(Cell::ofText(table.updated), TimeFormat::Zoned, {})};
        });
    }

    Result<bool> isVersion2() override
    {
        const Result<QJsonObject> queued = m_api.get("executions?status=new&limit=1");
        if (!queued && queued.error().kind != Error::Kind::Rejected)
            return fail(queued.error());
        return queued.has_value();
    }

protected:
    Result<QList<ExecutionRecord>> recordsOf(const QList<qint64>& ids) override
    {
        const std::scoped_lock lock(m_known->mutex);
        TRY(m_known->executions.refresh(m_api, ids));
        const QMap<qint64, ExecutionRecord>& all = m_known->executions.records();
        for (const ExecutionRecord& record : all) {
            if (record.retryOf > 0)
                m_retries[record.id] = record;
        }
        m_retries.removeIf([&, lowest = std::ranges::min(ids)](const auto& retry) {
            return retry.key() > lowest && !all.contains(retry.key());
        });
        QList<ExecutionRecord> records = listOf(setOf(ids), [&](qint64 id) { return all.value(id); });
        records.removeIf([](const ExecutionRecord& record) { return record.id == 0; });
        return records;
    }

    Result<QList<ExecutionRecord>> retriesAfter(qint64 id) override
    {
        return QList<ExecutionRecord>(m_retries.upperBound(id), m_retries.end());
    }

    Result<QHash<QString, QString>> workflowNames(const QStringList& ids) override
    {
        const std::scoped_lock lock(m_known->mutex);
        QHash<QString, QString>& names = m_known->workflowNames;
        if (std::ranges::all_of(ids, [&](const QString& id) { return names.contains(id); }))
            return names;
        for (const QJsonObject& item : TRY(allWorkflows()))
            names[item["id"].toString()] = item["name"].toString();
        for (const QString& id : ids)
            names[id];
        return names;
    }

    Result<QHash<qint64, qint64>> callersOf(const QList<Execution>& executions) override
    {
        const std::scoped_lock lock(m_known->mutex);
        QHash<qint64, qint64>& callers = m_known->callers;
        QMap<QString, QSet<qint64>> unread;
        for (const Execution& execution : executions) {
            if (!callers.contains(execution.id))
                unread[execution.workflowId] << execution.id;
        }
        for (const auto& [workflow, ids] : std::as_const(unread).asKeyValueRange())
            callers.insert(TRY(readCallers(workflow, ids)));
        return callers;
    }

private:
    Result<QList<QJsonObject>> allWorkflows() { return m_api.all("workflows?excludePinnedData=true"); }

    /// Empty if n8n no longer has it.
    Result<QJsonObject> withData(qint64 execution)
    {
        Result<QJsonObject> whole = m_api.get(QString("executions/%1?includeData=true").arg(execution));
        return !whole && whole.error().kind == Error::Kind::Missing ? QJsonObject() : whole;
    }

    Result<QHash<qint64, qint64>> readCallers(const QString& workflow, const QSet<qint64>& ids)
    {
        const bool areFew = ids.size() <= ExecutionList::few;
        QHash<qint64, qint64> callers;
        for (const qint64 id : ids)
            callers[id] = areFew ? callerIn(TRY(withData(id))) : 0;
        const auto take = [&, lowest = std::ranges::min(ids)](const QJsonObject& item) {
            const qint64 id = item["id"].toVariant().toLongLong();
            if (ids.contains(id))
                callers[id] = callerIn(item);
            return Result<bool>(id > lowest);
        };
        constexpr int withTheirData = 100;
        if (!areFew)
            TRY(m_api.each("executions?includeData=true&workflowId=" + QUrl::toPercentEncoding(workflow), take,
                           withTheirData));
        return callers;
    }

    N8nApi m_api;
    std::shared_ptr<Known> m_known;
    QMap<qint64, ExecutionRecord> m_retries; ///< Our own copy, since another thread may begin the shared list anew.
    bool m_isConnected = false;
};

} // namespace

std::unique_ptr<N8nSource> n8nOverApi(const Address& address, const std::stop_token& stop)
{
    return std::make_unique<N8nOverApi>(address, stop);
}

} // namespace ledgerdesk
