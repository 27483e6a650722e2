#include "core/model/table.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace ledgerdesk {

qsizetype Table::indexOf(const QString& column) const
{
    const auto found = std::ranges::find(columns, column, &Column::name);
    return found == columns.end() ? -1 : found - columns.begin();
}

const Column* Table::find(const QString& column) const
{
    const qsizetype index = indexOf(column);
    return index < 0 ? nullptr : &columns[index];
}

QStringList Table::identity() const
{
    for (const QStringList& key : uniqueKeys) {
        if (std::ranges::none_of(key, [&](const QString& column) { return find(column)->nullable; }))
            return key;
    }
    return {};
}

QString Table::rangeColumn() const
{
    for (const QStringList& key : uniqueKeys) {
        const Column& column = *find(key.first());
        if (key.size() == 1 && column.type == ColumnType::Integer && !column.nullable)
            return column.name;
    }
    return {};
}

bool Table::isUnique(const QStringList& among) const
{
    return std::ranges::any_of(uniqueKeys, [&](const QStringList& key) {
        return std::ranges::all_of(key, [&](const QString& column) { return among.contains(column); });
    });
}

TableName companionOf(const TableName& ledger, const QString& purpose)
{
    static const QRegularExpression unusual("[^a-z0-9_]");
    constexpr qsizetype longest = 30;
    QString stem = ledger.name.toLower().replace(unusual, "_").left(longest);
    if (stem != ledger.name) {
        const QByteArray digest = QCryptographicHash::hash(ledger.name.toUtf8(), QCryptographicHash::Sha256);
        stem += '_' + QString::fromLatin1(digest.toHex().left(8));
    }
    return {ledger.schema, ownPrefix.toString() + purpose + '_' + stem};
}

} // namespace ledgerdesk
