#include "ui/report/column_widths.h"

#include "core/base/lists.h"

#include <algorithm>

namespace ledgerdesk {

QList<double> columnWidths(const QList<double>& wanted, double room)
{
    const double total = std::ranges::fold_left(wanted, 0.0, std::plus());
    if (total <= room)
        return listOf(wanted, [&](double width) { return width * room / total; });

    QList<double> ascending = wanted;
    std::ranges::sort(ascending);
    const auto fairShare = [&] { return room / static_cast<double>(ascending.size()); };
    while (ascending.size() > 1 && ascending.first() <= fairShare())
        room -= ascending.takeFirst();
    return listOf(wanted, [&](double width) { return std::min(width, fairShare()); });
}

} // namespace ledgerdesk
