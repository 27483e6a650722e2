#include "ui/state/entry_model.h"

#include "core/base/text.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

namespace ledgerdesk {

EntryModel::EntryModel(QObject* parent)
    : ListModel({tr("Kind"), tr("Workflow"), tr("Key"), tr("Age"), tr("Size"), tr("Status")}, {AgeSection, SizeSection},
                parent)
{
}

static_assert(static_cast<int>(EntryOrder::By::Remark) == EntryModel::RemarkSection);

QString EntryModel::identityOf(const Entry& entry)
{
    return QStringList{entry.source, entry.workflowId, entry.workflow, entry.key, joinKey(entry.row.identity)}.join(
        QChar(0));
}

QVariant EntryModel::cell(const Entry& entry, int column, int role) const
{
    if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
        const QString text = std::array{labelOf(entry.kind),
                                        entry.workflow,
                                        entry.key,
                                        entry.written ? formatAge(m_now - *entry.written) : QString(),
                                        entry.bytes > 0 ? formatBytes(entry.bytes) : QString(),
                                        entry.remark}
                                 .at(column);
        return role == Qt::DisplayRole ? printable(elided(text, 500)) : asToolTip(text);
    }
    if (role == Qt::DecorationRole && column == RemarkSection && entry.alarming)
        return iconOf(Glyph::Stuck);
    if (role != Qt::ForegroundRole || column < AgeSection)
        return {};
    return entry.alarming && column == RemarkSection ? theme().stuck : theme().muted;
}

} // namespace ledgerdesk
