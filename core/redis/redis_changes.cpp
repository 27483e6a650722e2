#include "core/redis/redis_changes.h"

#include "core/base/json_text.h"
#include "core/base/lists.h"
#include "core/base/whole_file.h"
#include "core/redis/key_index.h"
#include "core/redis/redis_audit.h"

#include <ranges>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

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

    if (batch.deletes)
        return std::nullopt;
    if (!edit.restore)
        return TRY(RecordRows(ledger.table)
                       .assigned(ledger, held.record,
                                 edit.assignments.isEmpty() ? assignmentsOf(ledger, batch.header) : edit.assignments,
                                 now));
    Record restored = RecordRows::recordOf(*edit.restore);
    // A key that comes back gets what remained of its time-to-live. One that stayed keeps its own.
    const auto remaining = [&](Instant end) { return now + std::max<Duration>(end - edit.restoreFrom, 1ms); };
    restored.expires = exists ? held.record.expires : restored.expires.transform(remaining);
    for (Instant& end : restored.fieldsExpire)
        end = remaining(end);
    for (const QByteArray& field : held.record.items | std::views::stride(2))
        restored.fieldsExpire.remove(field);
    restored.fieldsExpire.insert(held.record.fieldsExpire);
    return restored;
}

RedisCommand fieldExpiriesOf(const std::optional<Record>& record)
{
    RedisCommand pairs;
    const QMap<QByteArray, Instant> ends = record ? record->fieldsExpire : QMap<QByteArray, Instant>();
    for (const auto& [field, end] : ends.asKeyValueRange())
        pairs << field << QByteArray::number(millis(end));
    return RedisCommand{"expiries", QByteArray::number(pairs.size())} + pairs;
}

} // namespace

QString whyNoUndo(const Ledger& ledger, const Record& record, const Run& run)
{
    if (record.isTooLong || !record.items.isEmpty())
        return whyCutShort(ledger, run);
    return tr("It is a %1. ledgerdesk changes only strings and hashes, which it can put back.")
        .arg(QString::fromLatin1(record.type));
}

Result<> changeKeys(RedisClient& client, const Ledger& ledger, RedisAudit& audit, const Batch& batch,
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
        // A key that is gone looks the same after it has been claimed and released again. Its audit does not.
        const bool undoes = header.action == Action::Undo;
        const AuditEntries history = undoes ? TRY(audit.read(client, ledger, batch.historyQuery())) : AuditEntries();
        const QByteArray auditLength = QByteArray::number(undoes ? audit.length() : -1);
        RedisCommand keys{auditKeyOf(ledger.definition)};
        RedisCommand arguments;
        for (const Edit& edit : batch.decide({listOf(held, &HeldKey::standing), now, history})) {
            const HeldKey& key = held[edit.target];
            const Run* before = key.standing.matches.isEmpty() ? nullptr : &key.standing.matches.first();
            const std::optional<Record> outcome = TRY(outcomeOf(ledger, batch, edit, key, now));
            const std::optional<Run> after =
                outcome.transform([&](const Record& record) { return runs.of(record, now); });
            TRY(batch.verify(edit, after, now));
            keys << bytesOf(batch.targets[edit.target].keyCells.last());
            AuditEntry entry = auditEntryOf(ledger, header, edit, before, after ? &*after : nullptr, now);
            if (before)
                RecordRows::addFieldExpiries(*entry.before, key.record);
            arguments << shapeOf(before ? &key.record : nullptr) << shapeOf(outcome ? &*outcome : nullptr)
                      << (before ? "keep"
                                 : QByteArray::number(outcome->expires ? (*outcome->expires - now).count() : -1))
                      << fieldExpiriesOf(outcome) << encodeAuditEntry(entry);
        }
        if (arguments.isEmpty() || TRY(client.write(RedisCommand{"EVAL", script, QByteArray::number(keys.size())} +
                                                    keys + RedisCommand{auditLength} + arguments))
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
        if (example.restore) {
            lines << tr("Put back in %1: %2").arg(key, example.restore->value(redisValueColumn.toString()).text);
            continue;
        }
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
