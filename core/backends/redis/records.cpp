#include "core/backends/redis/records.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/cell.h"

#include <QSet>

#include <ranges>

namespace ledgerdesk {

namespace {

/// With room for the protocol around one value of the greatest length.
constexpr qint64 mostBytesAtOnce = longestValue + 100'000;

/// A cursor counts with its bits reversed, so that is how far it has got.
double shareAt(quint64 cursor)
{
    double share = 0;
    for (double worth = 0.5; cursor != 0; cursor >>= 1U, worth /= 2)
        share += (cursor & 1U) != 0 ? worth : 0;
    return share;
}

QByteArrayList sortedFields(const Reply& hash)
{
    QMap<QByteArray, QByteArray> fields;
    for (qsizetype index = 0; index + 1 < hash.items.size(); index += 2)
        fields[hash.items[index].text] = hash.items[index + 1].text;
    QByteArrayList items;
    for (auto field = fields.cbegin(); field != fields.cend(); ++field)
        items << field.key() << field.value();
    return items;
}

/// For the keys that MGET found no string at.
Result<> readOtherTypes(RedisClient& client, Records& records)
{
    QList<RedisCommand> commands;
    for (const Record& record : std::as_const(records)) {
        if (record.type.isEmpty())
            commands << RedisCommand{"TYPE", record.key} << RedisCommand{"HGETALL", record.key};
    }
    const QList<Reply> replies = commands.isEmpty() ? QList<Reply>() : TRY(client.pipeline(commands, mostBytesAtOnce));
    auto reply = replies.cbegin();
    for (Record& record : records) {
        if (!record.type.isEmpty())
            continue;
        const QByteArray& type = (reply++)->text;
        record.items = sortedFields(*reply++);
        const QByteArray withoutItems = type == "hash" || type == "string" ? "none" : type;
        // One that has come or gone between the reads is left for the next.
        record.type = !record.items.isEmpty() ? "hash" : withoutItems;
    }
    records.removeIf([](const Record& record) { return record.type == "none"; });
    return {};
}

Result<Records> readRecords(RedisClient& client, const QByteArrayList& keys, Expiry expiry)
{
    if (keys.isEmpty())
        return Records();
    QList<RedisCommand> commands{RedisCommand{"MGET"} + keys};
    if (expiry == Expiry::Read) {
        commands << RedisCommand{"TIME"};
        for (const QByteArray& key : keys)
            commands << RedisCommand{"PTTL", key};
    }
    const QList<Reply> replies = TRY(client.pipeline(commands, mostBytesAtOnce));
    if (replies.first().items.size() != keys.size())
        return fail(tr("Redis gave an answer that cannot be read."));
    const QList<Reply> time = replies.value(1).items;
    const Instant now = instantAt(time.value(0).text.toLongLong() * 1000 + time.value(1).text.toLongLong() / 1000);
    Records records;
    records.reserve(keys.size());
    for (qsizetype index = 0; index < keys.size(); ++index) {
        records << Record{keys[index]};
        if (const Reply& value = replies.first().items[index]; value.kind == Reply::Kind::Text) {
            records.last().type = QByteArrayLiteral("string");
            records.last().items = {value.text};
        }
        if (expiry == Expiry::Read && replies[index + 2].integer >= 0)
            records.last().expires = now + Duration(replies[index + 2].integer);
    }
    TRY(readOtherTypes(client, records));
    return records;
}

/// Lists that can each be read at once. The length of what is no string is unknown, so each of those stands alone.
Result<QList<QByteArrayList>> partsOf(RedisClient& client, const QByteArrayList& keys)
{
    const QList<Reply> lengths =
        TRY(client.pipeline(listOf(keys, [](const QByteArray& key) { return RedisCommand{"STRLEN", key}; })));
    QList<QByteArrayList> parts;
    qint64 bytes = charactersAtOnce;
    for (const auto& [key, length] : std::views::zip(keys, lengths)) {
        const qint64 own = length.kind == Reply::Kind::Integer ? length.integer + 1 : charactersAtOnce;
        bytes += own;
        if (bytes > charactersAtOnce) {
            parts << QByteArrayList();
            bytes = own;
        }
        parts.last() << key;
    }
    return parts;
}

} // namespace

Result<> scanKeys(RedisClient& client, const Scan& scan, const std::function<Result<bool>(const QByteArrayList&)>& take)
{
    QSet<QByteArray> seen; // A scan may give a key twice.
    QByteArray cursor = "0";
    do {
        const Reply reply = TRY(client.call({"SCAN", cursor, "MATCH", scan.pattern.toUtf8(), "COUNT", "1000"}));
        cursor = reply.items.value(0).text;
        QByteArrayList keys;
        for (const Reply& key : reply.items.value(1).items) {
            const qsizetype known = seen.size();
            if ((!scan.wants || scan.wants(key.text)) && (seen << key.text).size() > known)
                keys << key.text;
        }
        if (!keys.isEmpty() && !TRY(take(keys)))
            break;
        if (scan.progress && cursor != "0")
            scan.progress(shareAt(cursor.toULongLong()));
    } while (cursor != "0" && !cursor.isEmpty());
    return {};
}

Result<> eachRecord(RedisClient& client, const QByteArrayList& keys, Expiry expiry,
                    const std::function<Result<bool>(const Records&)>& take)
{
    for (QList<QByteArrayList> parts{keys}; !parts.isEmpty();) {
        const QByteArrayList part = parts.takeFirst();
        Result<Records> records = readRecords(client, part, expiry);
        if (!records && records.error().kind == Error::Kind::TooLong) {
            if (part.size() > 1) {
                parts = TRY(partsOf(client, part)) + parts;
                continue;
            }
            records = Records{
                {.key = part.first(), .type = TRY(client.call({"TYPE", part.first()})).text, .isTooLong = true}};
        }
        if (!TRY(take(TRY(std::move(records)))))
            break;
    }
    return {};
}

Result<Records> someRecords(RedisClient& client, const QByteArrayList& keys, Expiry expiry)
{
    Records first;
    TRY(eachRecord(client, keys, expiry,
                   [&](const Records& records) { return Result<bool>((first = records).isEmpty()); }));
    return first;
}

Result<> readFieldExpiries(RedisClient& client, Records& records)
{
    auto hashes =
        records | std::views::filter([](const Record& record) { return record.type == "hash" && !record.isTooLong; });
    const auto fieldsOf = [](const Record& hash) {
        return hash.items | std::views::stride(2) | std::ranges::to<QList>();
    };
    QList<RedisCommand> commands;
    for (const Record& hash : hashes)
        commands << RedisCommand{"HPEXPIRETIME", hash.key, "FIELDS", QByteArray::number(hash.items.size() / 2)} +
                        fieldsOf(hash);
    const Result<QList<Reply>> replies = commands.isEmpty() ? QList<Reply>() : client.pipeline(commands);
    if (!replies && replies.error().message.contains("unknown command"))
        return {};
    const QList<Reply> ends = TRY(replies);
    for (const auto& [hash, reply] : std::views::zip(hashes, ends)) {
        for (const auto& [field, end] : std::views::zip(fieldsOf(hash), reply.items)) {
            if (end.integer >= 0)
                hash.fieldsExpire[field] = instantAt(end.integer);
        }
    }
    return {};
}

} // namespace ledgerdesk
