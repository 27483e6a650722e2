#include "core/model/version.h"

#include <QCryptographicHash>

#include <ranges>

namespace ledgerdesk {

Versions::Versions(const Ledger& ledger, Action action)
{
    const QStringList judged = ledger.mapping.versionColumns() << ledger.executionColumn;
    for (const auto& [index, column] : std::views::enumerate(ledger.table.columns)) {
        if (!column.drifts && (!isJudged(action) || judged.contains(column.name)))
            m_columns << index;
    }
}

Version Versions::of(const Row& row) const
{
    QCryptographicHash digest(QCryptographicHash::Sha256);
    for (const qsizetype index : m_columns) {
        const Cell& cell = row[index];
        const std::array<qint64, 2> shape{static_cast<qint64>(cell.kind), cell.text.size()};
        digest.addData({reinterpret_cast<const char*>(shape.data()), sizeof(shape)});
        digest.addData({reinterpret_cast<const char*>(cell.text.constData()), cell.text.size() * 2});
    }
    Version version;
    std::ranges::copy(digest.resultView().first(version.size()), version.begin());
    return version;
}

} // namespace ledgerdesk
