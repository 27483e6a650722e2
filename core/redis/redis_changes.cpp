#include "core/redis/redis_changes.h"

#include "core/base/json_text.h"
#include "core/base/whole_file.h"
#include "core/redis/key_index.h"
#include "core/store/audit_record.h"

#include <QJsonDocument>
#include <QJsonValue>
#include <QSet>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

QByteArray encode(const AuditEntry& entry)
{
    const Row cells = cellsOf(entry);
    const QStringList names = auditColumns();
    QJsonObject object;
    for (qsizetype index = 0; index < cells.size(); ++index)
        object[names[index]] = cells[index].isNull() ? QJsonValue() : cells[index].text;
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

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

RedisCommand shapeOf(const Record* record)
{
    return record ? RedisCommand{record->type, QByteArray::number(record->items.size())} + record->items
                  : RedisCommand{"none", "0"};
}

/// What an edit leaves at its key; nothing if it deletes it.
Result<std::optional<Record>> outcomeOf(const Ledger& ledger, const Batch& batch, const Edit& edit, const HeldKey& held,
                                        Instant now)
{
    const bool exists = !held.standing.matches.isEmpty();
    if (exists && held.record.items.isEmpty())
        return fail(Kind::Rejected, tr("It is a %1. ledgerdesk changes only strings and hashes, which it can put back.")
                                        .arg(QString::fromLatin1(held.record.type)));
    if (batch.deletes)
        return std::nullopt;
    if (!edit.restore)
        return TRY(RecordRows(ledger.table)
                       .assigned(ledger, held.record,
                                 edit.assignments.isEmpty() ? assignmentsOf(ledger, batch.header) : edit.assignments,
                                 now));
    Record restored = RecordRows::recordOf(*edit.restore);
    // A key that comes back gets what remained of its time-to-live. One that stayed keeps its own.
    restored.expires = exists ? held.record.expires
                       : restored.expires
                           ? std::optional(now + std::max<Duration>(*restored.expires - edit.restoreFrom, 1ms))
                           : std::nullopt;
    return restored;
}

} // namespace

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
    const QSet<QString> keys(query.keys.begin(), query.keys.end());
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

Result<> changeKeys(RedisClient& client, const Ledger& ledger, const Batch& batch,
                    const std::function<Result<QList<HeldKey>>()>& hold)
{
    static const QByteArray script = resourceText(":/redis/repair.lua").toUtf8();
    const RunsOfRecords runs(ledger);
    RepairHeader header = batch.header;
    header.account = client.address().user;
    // Nothing holds a key still, so the script gives up if one has changed since it was judged, and it is judged again.
    constexpr int attempts = 4;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const QList<HeldKey> held = TRY(hold());
        const Instant now = TRY(client.now());
        QList<Standing> standings;
        for (const HeldKey& key : held)
            standings << key.standing;
        RedisCommand keys{auditKeyOf(ledger.definition)};
        RedisCommand arguments;
        for (const Edit& edit : batch.decide(standings, now)) {
            const HeldKey& key = held[edit.target];
            const Run* before = key.standing.matches.isEmpty() ? nullptr : &key.standing.matches.first();
            const std::optional<Record> outcome = TRY(outcomeOf(ledger, batch, edit, key, now));
            const std::optional<Run> after = outcome ? std::optional(runs.of(*outcome, now)) : std::nullopt;
            TRY(batch.verify(edit, after, now));
            keys << bytesOf(batch.targets[edit.target].keyCells.last());
            arguments << shapeOf(before ? &key.record : nullptr) << shapeOf(outcome ? &*outcome : nullptr)
                      << (before ? "keep"
                                 : QByteArray::number(outcome->expires ? (*outcome->expires - now).count() : -1))
                      << encode(auditEntryOf(ledger, header, edit, before, after ? &*after : nullptr, now));
        }
        if (arguments.isEmpty() ||
            TRY(client.write(RedisCommand{"EVAL", script, QByteArray::number(keys.size())} + keys + arguments))
                    .integer == 1)
            return {};
    }
    return fail(Kind::Busy, tr("Its value keeps changing."));
}

QString exampleCommands(const Ledger& ledger, const RepairHeader& header, const QList<Example>& examples)
{
    QStringList lines{tr("-- In one script, and only if each key still holds what was seen:"),
                      "RPUSH " + quotedJson(QString::fromUtf8(auditKeyOf(ledger.definition))) + ' ' +
                          tr("(its audit entry)")};
    for (const Example& example : examples) {
        const QString key = quotedJson(example.run.keyCells.last().text);
        if (header.deletes()) {
            lines << "DEL " + key;
            continue;
        }
        lines << tr("In %1, keeping its time-to-live: %2")
                     .arg(key,
                          textsOf(example.assignments.isEmpty() ? assignmentsOf(ledger, header) : example.assignments,
                                  [](const Assignment& assignment) {
                                      return assignment.column + " = " +
                                             (assignment.kind == Assignment::Kind::Value ? quotedJson(assignment.value)
                                              : assignment.kind == Assignment::Kind::Now ? tr("now")
                                                                                         : "null");
                                  })
                              .join(", "));
    }
    return examples.isEmpty() ? QString() : lines.join('\n');
}

} // namespace ledgerdesk
