#include "core/store/images.h"

#include <QJsonValue>

namespace ledgerdesk {

Image imageOf(const Ledger& ledger, const Row& row)
{
    Image image;
    for (qsizetype i = 0; i < ledger.table.columns.size(); ++i) {
        const Column& column = ledger.table.columns[i];
        if (!column.hidden || ledger.identity().contains(column.name))
            image.insert(column.name, row[i]);
    }
    return image;
}

RunRef refOf(const Ledger& ledger, const Image& image)
{
    RunRef ref;
    for (const QString& column : ledger.identity())
        ref.identity << image.value(column);
    for (const QString& column : ledger.mapping.key)
        ref.keyCells << image.value(column);
    return ref;
}

QJsonObject shownImage(const Ledger& ledger, const Image& image, Secrets secrets)
{
    QJsonObject object;
    for (auto cell = image.cbegin(); cell != image.cend(); ++cell)
        object[cell.key()] =
            cell->isNull() ? QJsonValue()
                           : ledger.shown(image.value(ledger.mapping.key.last()).text, cell.key(), *cell, secrets);
    return object;
}

} // namespace ledgerdesk
