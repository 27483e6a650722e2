#include "core/redis/redis_audit.h"

#include "core/base/lists.h"
#include "core/store/audit_record.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QJsonValue>
#include <QSet>

#include <ranges>

namespace ledgerdesk {

namespace {

Result<AuditEntry> decode(const QByteArray& json)
{
    const QJsonDocument object = QJsonDocument::fromJson(json);
    Row cells;
    for (const QString& name : auditColumns())
        cells << (object[name].isString() ? Cell::ofText(object[name].toString()) : Cell());
    return entryOf(cells << Cell());
}

auto placeOf(const AuditEntry& entry)
{
    return std::tie(entry.at, entry.repair.id, entry.number);
}

} // namespace

QByteArray encodeAuditEntry(const AuditEntry& entry)
{
    const Row cells = cellsOf(entry);
    const QStringList names = auditColumns();
    QJsonObject object;
    for (const auto& [name, cell] : std::views::zip(names, cells))
        object[name] = cell.isNull() ? QJsonValue() : cell.text;
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

QByteArray auditKeyOf(const Definition& definition)
{
    return definition.holds == Holds::Runs    ? auditPrefix.toByteArray() + definition.table.name.toUtf8()
           : definition.holds == Holds::Locks ? "ledgerdesk:audit-of-locks"
                                              : "ledgerdesk:audit-of-state";
}

Result<AuditEntries> RedisAudit::read(RedisClient& client, const Ledger& ledger, const AuditQuery& query)
{
    constexpr qsizetype atOnce = 2000;
    for (qsizetype read = atOnce; read == atOnce;) {
        const Reply list =
            TRY(client.call({"LRANGE", auditKeyOf(ledger.definition), QByteArray::number(m_entries.size()),
                             QByteArray::number(m_entries.size() + atOnce - 1)}));
        for (const Reply& item : list.items) {
            m_entries << TRY(decode(item.text));
            m_undoneBy[{m_entries.last().repair.undoes, m_entries.last().undoesNumber}] = m_entries.last().repair.id;
        }
        read = list.items.size();
    }
    const QSet<QString> keys = setOf(query.keys);
    QList<const AuditEntry*> matching;
    for (const AuditEntry& entry : std::as_const(m_entries)) {
        const RepairHeader& repair = entry.repair;
        const auto mentions = [&](const QString& text) { return text.contains(query.search, Qt::CaseInsensitive); };
        if ((query.repair.isEmpty() || repair.id == query.repair) && (keys.isEmpty() || keys.contains(entry.key)) &&
            (!query.after || placeOf(entry) < placeOf(*query.after)) &&
            Filter{.since = query.since, .until = query.until}.admitsTime(entry.at) &&
            (query.search.isEmpty() ||
             std::ranges::any_of(std::array{entry.key, repair.reason, repair.who, entry.workflow, repair.id},
                                 mentions)))
            matching << &entry;
    }
    const qsizetype count = std::min<qsizetype>(matching.size(), query.limit);
    std::partial_sort(matching.begin(), matching.begin() + count, matching.end(),
                      [](const AuditEntry* a, const AuditEntry* b) { return placeOf(*a) > placeOf(*b); });
    AuditEntries found;
    for (const AuditEntry* entry : matching.first(count)) {
        found << *entry;
        found.last().undoneBy = m_undoneBy.value({entry->repair.id, entry->number});
    }
    return found;
}

} // namespace ledgerdesk
