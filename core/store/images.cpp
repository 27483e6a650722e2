#include "core/store/images.h"

#include <QJsonValue>

#include <ranges>

namespace ledgerdesk {

Image imageOf(const Ledger& ledger, const Row& row)
{
    Image image;
    for (const auto& [column, cell] : std::views::zip(ledger.table.columns, row)) {
        if (!column.hidden || ledger.identity().contains(column.name))
            image.insert(column.name, cell);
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
