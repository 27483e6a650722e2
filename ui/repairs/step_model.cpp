#include "ui/repairs/step_model.h"

#include "core/base/csv.h"
#include "core/base/discard.h"
#include "core/base/text.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

#include <QScopedValueRollback>

namespace ledgerdesk {

namespace {

enum Section { KeySection, WorkflowSection, StateSection, SectionCount };
constexpr int atOnce = 200;

} // namespace

StepModel::~StepModel()
{
    discardInBackground(std::move(m_plan));
}

void StepModel::show(const Plan& plan, const std::optional<RepairResult>& report)
{
    const QScopedValueRollback changing(m_changing, true);
    beginResetModel();
    discardInBackground(std::exchange(m_plan, plan));
    m_applied = report.has_value();
    m_groups.clear();
    if (report) {
        for (const OutcomeGroup& group : report->groups()) {
            const bool changed = group.outcome.kind == Outcome::Kind::Changed;
            const QString otherwise = group.outcome.kind == Outcome::Kind::Unknown
                                          ? tr("Not known: %1")
                                          : tr("Not %1: %2").arg(plan.verbForChanged().toLower(), "%1");
            const QString title = changed ? plan.verbForChanged() + ": %1" : otherwise;
            m_groups << Group{title.arg(m_plan.counted(group.steps.size())), group.outcome.why(),
                              changed ? Glyph::Done : Glyph::Failed, group.steps};
        }
    } else {
        for (const StepGroup& group : plan.groups()) {
            const Glyph good = group.action == Action::Release && plan.grounds ? Glyph::Queued : Glyph::Done;
            const Glyph bad = group.reason == Reason::EffectUnclear ? Glyph::Stuck : Glyph::Failed;
            m_groups << Group{plan.titleOf(group), group.why, group.reason == Reason::None ? good : bad, group.steps};
        }
    }
    for (Group& group : m_groups)
        group.shown = static_cast<int>(std::min<qsizetype>(group.steps.size(), atOnce));
    endResetModel();
}

// A run's index carries its group's number plus one; a group's carries zero.
QModelIndex StepModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, static_cast<quintptr>(parent.row()) + 1)
                                         : QModelIndex();
}

QModelIndex StepModel::parent(const QModelIndex& child) const
{
    return child.internalId() == 0 ? QModelIndex()
                                   : createIndex(static_cast<int>(child.internalId()) - 1, 0, quintptr{0});
}

const StepModel::Group* StepModel::groupAt(const QModelIndex& index) const
{
    return index.isValid() && index.internalId() == 0 && index.column() == 0 ? &m_groups[index.row()] : nullptr;
}

int StepModel::rowCount(const QModelIndex& parent) const
{
    const Group* group = groupAt(parent);
    if (group)
        return group->shown;
    if (parent.isValid())
        return 0;
    return static_cast<int>(m_groups.size());
}

int StepModel::columnCount(const QModelIndex& /*parent*/) const
{
    return SectionCount;
}

bool StepModel::canFetchMore(const QModelIndex& parent) const
{
    const Group* group = groupAt(parent);
    return group && !m_changing && group->shown < group->steps.size();
}

void StepModel::fetchMore(const QModelIndex& parent)
{
    if (!canFetchMore(parent))
        return;
    const QScopedValueRollback changing(m_changing, true);
    Group& group = m_groups[parent.row()];
    const auto shown = static_cast<int>(std::min<qsizetype>(group.steps.size(), group.shown + atOnce));
    beginInsertRows(parent, group.shown, shown - 1);
    group.shown = shown;
    endInsertRows();
}

QVariant StepModel::data(const QModelIndex& index, int role) const
{
    if (const Group* group = groupAt(index)) {
        if (role == Qt::DisplayRole)
            return group->why.isEmpty() ? group->title
                                        : group->title + (m_plan.grounds ? "\n" : ". ") + printable(group->why);
        if (role == Qt::ToolTipRole)
            return asToolTip(group->why);
        return role == Qt::DecorationRole ? iconOf(group->glyph) : QVariant();
    }
    if (index.internalId() == 0)
        return {};
    const Step& step = *stepAt(index);
    if (role == Qt::ForegroundRole && index.column() != KeySection)
        return index.column() == StateSection && std::ranges::any_of(step.evidence, &Evidence::suggestsEffect)
                   ? theme().stuck
                   : theme().muted;
    if (role != Qt::DisplayRole)
        return {};
    if (index.column() != StateSection)
        return printable(elided(index.column() == KeySection ? step.key() : step.workflow, 300));
    const QString seen = step.describe(m_plan.madeAt);
    QStringList parts{m_applied && !seen.isEmpty() && step.remark.isEmpty() ? tr("was %1").arg(seen) : seen};
    for (const Evidence& piece : step.evidence) {
        if (!piece.text.isEmpty() && m_plan.steps.size() > 1) // A single run's are shown whole.
            parts << piece.gist();
    }
    if (step.amount)
        parts << step.amount->text();
    parts.removeAll(QString());
    return printable(parts.join(" · "));
}

const Step* StepModel::stepAt(const QModelIndex& index) const
{
    return index.internalId() == 0
               ? nullptr
               : &m_plan.steps[m_groups[static_cast<qsizetype>(index.internalId()) - 1].steps[index.row()]];
}

QString StepModel::asText() const
{
    QList<QStringList> table;
    for (const Group& group : m_groups) {
        for (const qsizetype step : group.steps)
            table << QStringList{m_plan.steps[step].key(), group.title.section(':', 0, 0), group.why};
    }
    return tabSeparated(table);
}

} // namespace ledgerdesk
