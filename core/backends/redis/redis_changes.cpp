#include "core/backends/redis/redis_changes.h"

#include "core/backends/redis/key_index.h"
#include "core/base/json_text.h"
#include "core/base/lists.h"
#include "core/base/whole_file.h"

#include <ranges>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

QString textOf(const Assignment& assignment)
{
    if (assignment.kind == Assignment::Kind::Value)
        return assignment.column + " = " + quotedJson(assignment.value);
    return assignment.column + " = " + (assignment.kind == Assignment::Kind::Now ? tr("now") : "null");
}

RedisCommand shapeOf(const Record* record)
{
    return record ? RedisCommand{record->type, QByteArray::number(record->items.size())} + record->items
                  : RedisCommand{"none", "0"};
}

/// What an edit leaves at its key; nothing if it deletes it.
Result<std::optional<Record>> outcomeOf(const Ledger& ledger, const Change& change, const ReadKey& held, Instant now)
{
    if (const auto* update = std::get_if<UpdateRow>(&change))
        return TRY(RecordRows(ledger.table).assigned(ledger, held.record, update->assignments, now));
    const auto* restore = std::get_if<RestoreRow>(&change);
    if (!restore)
        return std::nullopt;
    const bool exists = !held.current.matches.isEmpty();
    Record restored = RecordRows::recordOf(restore->row);
    // A key that comes back gets what remained of its time-to-live. One that stayed keeps its own.
    const auto remaining = [&](Instant end) { return now + std::max<Duration>(end - restore->takenAt, 1ms); };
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
                    const std::function<Result<QList<ReadKey>>()>& hold)
{
    static const QByteArray script = resourceText(":/redis/repair.lua").toUtf8();
    const RunsOfRecords runs(ledger);
    RepairHeader header = batch.header;
    header.account = client.address().user;
    // Nothing holds a key still, so the script gives up if one has changed since it was judged, and it is judged again.
    constexpr int attempts = 4;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const QList<ReadKey> held = TRY(hold());
        const Instant now = TRY(client.now());
        // A key that is gone looks the same after it has been claimed and released again. Its audit does not.
        const bool undoes = batch.needsHistory();
        const AuditEntries history =
            undoes ? TRY(audit.read(client, ledger, historyOf(batch.targets))) : AuditEntries();
        const QByteArray auditLength = QByteArray::number(undoes ? audit.length() : -1);
        RedisCommand keys{auditKeyOf(ledger.definition)};
        RedisCommand arguments;
        for (const Edit& edit : batch.decide({listOf(held, &ReadKey::current), now, history})) {
            const ReadKey& key = held[edit.target];
            const Run* before = key.current.matches.isEmpty() ? nullptr : &key.current.matches.first();
            const std::optional<Record> outcome = TRY(outcomeOf(ledger, edit.change, key, now));
            const std::optional<Run> after =
                outcome.transform([&](const Record& record) { return runs.of(record, now); });
            if (after)
                TRY(batch.verify(edit, *after, now));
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

QString exampleCommands(const Ledger& ledger, const QList<Example>& examples)
{
    QStringList lines{tr("-- In one script, and only if each key still holds what was seen:"),
                      "RPUSH " + quotedJson(QString::fromUtf8(auditKeyOf(ledger.definition))) + ' ' +
                          tr("(its audit entry)")};
    for (const Example& example : examples) {
        const QString key = quotedJson(example.run.keyCells.last().text);
        if (const auto* restore = std::get_if<RestoreRow>(&example.change))
            lines << tr("Put back in %1: %2").arg(key, restore->row.value(redisValueColumn.toString()).text);
        else if (const auto* update = std::get_if<UpdateRow>(&example.change))
            lines
                << tr("In %1, keeping its time-to-live: %2").arg(key, textsOf(update->assignments, textOf).join(", "));
        else
            lines << "DEL " + key;
    }
    return examples.isEmpty() ? QString() : lines.join('\n');
}

} // namespace ledgerdesk
