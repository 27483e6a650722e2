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
                                        labelOf(item.sinceThen), entry.repair.who,       entry.repair.shownReason()}
                                 .at(column);
        return role == Qt::DisplayRole ? printable(text) : asToolTip(text);
    }
    if (role == Qt::ForegroundRole && (column == WhenSection || (column == ActionSection && entry.repair.forced)))
        return column == WhenSection ? theme().muted : theme().stuck;
    if (role != Qt::DecorationRole || column != SinceThenSection)
        return {};
    switch (item.sinceThen) {
    case SinceThen::None: return {};
    case SinceThen::StillFree: return iconOf(Glyph::Queued);
    case SinceThen::ClaimedAgain: return iconOf(Glyph::Pending);
    case SinceThen::Done: return iconOf(Glyph::Done);
    case SinceThen::Failed: return iconOf(Glyph::Failed);
    case SinceThen::LateWorker: return iconOf(Glyph::Stuck);
    default: return iconOf(Glyph::Other);
    }
}

} // namespace ledgerdesk
