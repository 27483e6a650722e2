#include "ui/runs/run_model.h"

#include "core/base/text.h"
#include "core/repair/clues.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

namespace ledgerdesk {

RunModel::RunModel(QObject* parent)
    : ListModel(
          {tr("State"), tr("Key"), tr("Workflow"), tr("First seen"), tr("Age"), tr("In n8n"), tr("Dups"), tr("Error")},
          {AgeSection, DuplicatesSection}, parent)
{
}

void RunModel::setContext(const Ledger& ledger, const Zone& zone)
{
    m_ledger = ledger;
    m_zone = zone;
    refresh();
}

void RunModel::setNow(Instant now)
{
    m_now = now;
    refresh();
}

ListView* RunModel::newView(const char* name)
{
    auto* view = new ListView(this, {100, 150, 136, 156, 98, 104, 54, 80}, name);
    view->setAccessibleName(tr("Runs"));
    return view;
}

void RunModel::hideEmptyColumns(ListView* view) const
{
    const Mapping& mapping = m_ledger.mapping;
    view->setColumnHidden(WorkflowSection, !mapping.fields.contains(Field::Workflow));
    view->setColumnHidden(HolderSection, !m_ledger.definition.around.n8n);
    view->setColumnHidden(DuplicatesSection, mapping.duplicates.source == DuplicateSource::None ||
                                                 mapping.duplicates.source == DuplicateSource::IdGaps);
}

Row RunModel::keyOf(const Run& run) const
{
    return run.position.values + run.keyCells + Row{Cell::ofInteger(run.position.equals)};
}

QString RunModel::text(const Run& run, int column) const
{
    switch (column) {
    case StateSection: return m_ledger.stateLabel(run, m_now);
    case KeySection: return run.key();
    case WorkflowSection: return run.workflow;
    case FirstSeenSection: return run.firstSeen ? m_zone.format(*run.firstSeen) : tr("unknown");
    case AgeSection: return run.ageFrom() ? formatAge(m_now - *run.ageFrom()) : QString();
    case HolderSection: return holderLabel(run);
    case DuplicatesSection: return run.duplicates ? formatCount(*run.duplicates) : QString();
    default: return m_ledger.shown(run, Field::Error, Secrets::Masked);
    }
}

QVariant RunModel::cell(const Run& run, int column, int role) const
{
    const bool stuck = m_ledger.isStuck(run, m_now);
    if (role == Qt::DisplayRole)
        return printable(elided(text(run, column), 2000));
    if (role == Qt::ToolTipRole && (column == KeySection || column == WorkflowSection || column == ErrorSection))
        return asToolTip(text(run, column));
    if (role == Qt::DecorationRole && column == StateSection)
        return iconOf(glyphOf(run.state, stuck));
    if (role != Qt::ForegroundRole)
        return {};
    if (stuck && (column == StateSection || column == AgeSection))
        return theme().stuck;
    if (column == DuplicatesSection)
        return run.duplicates > 0 ? theme().text : theme().faint;
    return column == FirstSeenSection || column == ErrorSection ? theme().muted : QVariant();
}

} // namespace ledgerdesk
