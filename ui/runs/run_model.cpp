#include "ui/runs/run_model.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/evidence.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

namespace ledgerdesk {

RunModel::RunModel(QObject* parent, const Table& table)
    : ListModel(QStringList{tr("State"), tr("Key"), tr("Workflow"), tr("First seen"), tr("Age"), tr("In n8n"),
                            tr("Dups"), tr("Found in"), tr("Error")} +
                    textsOf(table.columns, [](const Column& column) { return printable(elided(column.name, 60)); }),
                {AgeSection, DuplicatesSection}, parent),
      m_paths(listOf(table.columns, &Column::name))
{
}

int RunModel::sectionFor(const QString& path)
{
    if (!m_paths.contains(path)) {
        m_paths << path;
        addColumn(printable(elided(path.section('.', -1), 60)));
    }
    return FirstOwnSection + static_cast<int>(m_paths.indexOf(path));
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
    auto* view = new ListView(this, {98, 168, 136, ListView::widthOfTimes(), 94, 86, 54, 170, 56}, name);
    view->setAccessibleName(tr("Runs"));
    return view;
}

void RunModel::hideEmptyColumns(ListView* view) const
{
    for (int section = 0; section < columnCount(); ++section)
        view->setColumnHidden(section, section >= FirstOwnSection || !applies(section));
}

bool RunModel::applies(int section) const
{
    const Mapping& mapping = m_ledger.mapping;
    switch (section) {
    case WorkflowSection: return mapping.fields.contains(Field::Workflow);
    case HolderSection: return m_ledger.definition.integrations.n8n.has_value();
    case DuplicatesSection:
        return mapping.duplicates.source != DuplicateSource::None &&
               mapping.duplicates.source != DuplicateSource::IdGaps;
    case FoundSection: return false; // It comes and goes with a search.
    default: return !m_ledger.table.columns.value(section - FirstOwnSection).hidden;
    }
}

RunOrder RunModel::orderAt(int section) const
{
    static_assert(static_cast<int>(RunOrder::By::Column) == FirstOwnSection);
    if (section >= FirstOwnSection)
        return {RunOrder::By::Column, false, m_paths[section - FirstOwnSection]};
    return {static_cast<RunOrder::By>(section),
            section == FirstSeenSection || section == AgeSection || section == DuplicatesSection};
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
    case ErrorSection: return m_ledger.shown(run, Field::Error, Secrets::Masked);
    case FoundSection: return run.foundIn;
    default: break;
    }
    const qsizetype own = column - FirstOwnSection;
    if (own < run.row.size())
        return m_ledger.shown(m_paths[own], run.row[own], Secrets::Masked);
    return maskSecrets(run.picked.value(m_paths[own]),
                       m_paths[own].section('.', -1)); // A search among secrets reveals them.
}

QVariant RunModel::cell(const Run& run, int column, int role) const
{
    const bool stuck = m_ledger.isStuck(run, m_now);
    if (role == Qt::DisplayRole)
        return printable(elided(text(run, column), 2000));
    if (role == Qt::ToolTipRole && (column == KeySection || column == WorkflowSection || column >= FoundSection))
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
