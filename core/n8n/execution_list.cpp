#include "core/n8n/execution_list.h"

#include "core/base/lists.h"
#include "core/model/stored_time.h"

#include <QSet>

namespace ledgerdesk {

namespace {

ExecutionRecord recordOf(const QJsonObject& item)
{
    const auto number = [&](const char* name) { return item[name].toVariant().toLongLong(); }; // A string, or not.
    return {number("id"),
            item["status"].toString(),
            item["stoppedAt"].isString(),
            item["deletedAt"].isString(),
            item["workflowId"].toVariant().toString(),
            readTime(Cell::ofText(item["waitTill"].toString()), TimeFormat::Zoned, {}),
            item["mode"].toString(),
            number("retryOf"),
            number("retrySuccessId")};
}

} // namespace

Result<> ExecutionList::refresh(N8nApi& api, const QList<qint64>& ids)
{
    // An execution that has ended changes only by a retry, which leaves no other trace if it is not saved.
    if (m_trusted.hasExpired())
        *this = {};
    Result<> refreshed = read(api, ids);
    if (!refreshed)
        *this = {};
    return refreshed;
}

// In the order in which an execution moves on, so that none slips between two lists.
Result<QSet<qint64>> ExecutionList::readAlive(N8nApi& api)
{
    QSet<qint64> alive;
    for (const QString status : {"new", "waiting", "running"}) {
        const Result<> listed = api.each("executions?status=" + status, [&](const QJsonObject& item) {
            const ExecutionRecord record = recordOf(item);
            alive << m_records.insert(record.id, record).key();
            return Result<bool>(true);
        });
        if (!listed && (status != "new" || listed.error().kind != Error::Kind::Rejected)) // n8n 1 has no such list.
            return fail(listed.error());
    }
    return alive;
}

Result<> ExecutionList::readOne(N8nApi& api, qint64 id)
{
    const Result<QJsonObject> item = api.get("executions/" + QString::number(id));
    if (item)
        m_records[id] = recordOf(*item);
    else if (item.error().kind == Error::Kind::Missing)
        m_records.remove(id);
    else if (item.error().kind != Error::Kind::Denied) // A key that may only list leaves what the lists said.
        return fail(item.error());
    return {};
}

Result<> ExecutionList::read(N8nApi& api, const QList<qint64>& ids)
{
    QList<ExecutionRecord> moved = m_records.values();
    QSet<qint64> fresh = TRY(readAlive(api));
    moved.removeIf(
        [&](const ExecutionRecord& record) { return !isAlive(record.state()) || fresh.contains(record.id); });
    for (const ExecutionRecord& record : std::as_const(moved))
        m_records.remove(record.id);

    const qint64 wanted = std::ranges::min(ids);
    qint64 downTo = wanted < m_lowest ? wanted : m_highest;
    if (moved.size() > few)
        downTo = std::min(downTo, moved.first().id);
    qint64 highest = m_highest;
    qint64 reached = 0;
    TRY(api.each("executions", [&](const QJsonObject& item) { // Newest first, without those that are running.
        const ExecutionRecord record = recordOf(item);
        fresh << m_records.insert(record.id, record).key();
        highest = std::max(highest, record.id);
        reached = record.id;
        return Result<bool>(record.id > downTo);
    }));
    if (m_trusted.hasExpired())
        m_trusted.setRemainingTime(1min);
    m_lowest = std::min({m_lowest, wanted, reached > 0 ? reached : wanted});
    m_highest = highest;

    // n8n 1 leaves one that has just begun to wait out of every list.
    for (const QSet<qint64>& unsure : {setOf(moved, &ExecutionRecord::id) - fresh, setOf(ids) - fresh}) {
        for (const qint64 id : unsure.size() <= few ? unsure : QSet<qint64>())
            TRY(readOne(api, id));
    }
    return {};
}

} // namespace ledgerdesk
