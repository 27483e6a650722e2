#include "ui/repairs/history_model.h"

#include "core/base/text.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

namespace ledgerdesk {

HistoryModel::HistoryModel(QObject* parent)
    : ListModel({tr("When"), tr("Action"), tr("Key"), tr("Since then"), tr("Who"), tr("Reason")}, {}, parent)
{
}

void HistoryModel::setZone(const Zone& zone)
{
    m_zone = zone;
    refresh();
}

QVariant HistoryModel::cell(const HistoryEntry& item, int column, int role) const
{
    const AuditEntry& entry = item.entry;
    if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
        const QString text = std::array{m_zone.format(entry.at), describe(entry.repair), entry.key,
                                        labelOf(item.fate),      entry.repair.who,       entry.repair.shownReason()}
                                 .at(column);
        return role == Qt::DisplayRole ? printable(text) : asToolTip(text);
    }
    if (role == Qt::ForegroundRole && (column == WhenSection || (column == ActionSection && entry.repair.forced)))
        return column == WhenSection ? theme().muted : theme().stuck;
    if (role != Qt::DecorationRole || column != FateSection)
        return {};
    switch (item.fate) {
    case Fate::None: return {};
    case Fate::StillFree: return iconOf(Glyph::Queued);
    case Fate::ClaimedAgain: return iconOf(Glyph::Pending);
    case Fate::Done: return iconOf(Glyph::Done);
    case Fate::Failed: return iconOf(Glyph::Failed);
    case Fate::LateWorker: return iconOf(Glyph::Stuck);
    default: return iconOf(Glyph::Other);
    }
}

} // namespace ledgerdesk
