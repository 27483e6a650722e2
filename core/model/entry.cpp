#include "core/model/entry.h"

#include "core/base/json_text.h"
#include "core/base/secret_shapes.h"
#include "core/base/text.h"
#include "core/model/entry_values.h"
#include "core/model/named_keys.h"
#include "core/model/stored_time.h"

#include <QCryptographicHash>

#include <array>

namespace ledgerdesk {

QString Entry::shownValue(Secrets secrets) const
{
    if (secrets == Secrets::Masked && keyNamesSecret(key) && isKeyValue(kind))
        return secretMask();
    return (secrets == Secrets::Masked ? maskSecrets(value) : value) + (isCut ? cutMark() : QString());
}

std::optional<bool> Entry::hasSeen(const QString& id) const
{
    if (isCut)
        return std::nullopt;
    if (kind == EntryKind::IdList) {
        const QStringList items = itemsIn(value);
        return items.contains(id) || std::ranges::none_of(items, looksLikeJson) ? std::optional(items.contains(id))
                                                                                : std::nullopt;
    }
    if (kind != EntryKind::DedupeHistory)
        return std::nullopt;
    const QString mode = plainJson(jsonMember(value, "mode"));
    const QString data = jsonMember(value, "data");
    if (mode == "entries") // n8n keeps only each value's MD5.
        return itemsIn(data).contains(
            QString::fromLatin1(QCryptographicHash::hash(id.toUtf8(), QCryptographicHash::Md5).toBase64()));
    if (mode == "latestDate") {
        const auto instant = [](const QString& text) { return readTime(Cell::ofText(text), TimeFormat::NaiveUtc, {}); };
        return instant(id) && instant(plainJson(data)) ? std::optional(instant(id) <= instant(plainJson(data)))
                                                       : std::nullopt;
    }
    bool isNumber = false;
    const double number = id.toDouble(&isNumber);
    return isNumber ? std::optional(number <= plainJson(data).toDouble()) : std::nullopt;
}

QString labelOf(EntryKind kind)
{
    return std::array{tr("Cursor"), tr("Cache"), tr("Buffer"),  tr("Id list"), tr("Trace"),     tr("Counter"),
                      tr("Value"),  tr("Lock"),  tr("Mapping"), tr("History"), tr("Data Table")}
        .at(static_cast<size_t>(kind));
}

QString versionOf(const Entry& entry)
{
    return QByteArray(entry.version.data(), 6).toHex();
}

bool isAsSeen(const Entry& entry, const QString& seen)
{
    return seen == versionOf(entry) || seen == entry.value ||
           (entry.kind == EntryKind::Cursor && seen == positionIn(entry.value));
}

Result<> checkUnambiguous(const Entries& entries, const QStringList& keys)
{
    NamedKeys named(keys);
    for (const Entry& entry : entries) {
        if (entry.table)
            named.meet(entry.row.keyCells);
    }
    QStringList shared;
    for (const Entry& entry : entries) {
        const QString key = joinKey(entry.row.keyCells);
        if (entry.table && entry.kind != EntryKind::IdMapping && named.mayName(key, entry.key) &&
            !named.namesAlone(entry.row.keyCells))
            shared << key;
    }
    if (!shared.isEmpty())
        return fail(Error::Kind::Refused,
                    tr("Several entries have that key: %1. Nothing was changed. Narrow it with --workflow.")
                        .arg(listed(shared)));
    return {};
}

} // namespace ledgerdesk
