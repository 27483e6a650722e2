#include "core/repair/import.h"

#include "core/base/text.h"
#include "core/discover/vocabulary.h"

#include <ranges>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

/// All but the key.
Result<QList<Assignment>> doneRow(const Ledger& ledger, const QString& workflow, const QString& workflowId)
{
    const Mapping& mapping = ledger.mapping;
    QList<Assignment> row = mapping.rewrites.value(Rewrite::Done);
    if (row.isEmpty() && !mapping.states.isEmpty())
        return fail(Kind::Refused, tr("The mapping does not say what to write for \"done\". Set it in the mapping, or "
                                      "under [set.done] in a ledger file."));
    const auto has = [&](const QString& column) {
        return column == mapping.key.last() || std::ranges::contains(row, column, &Assignment::column);
    };
    for (const Column& column : ledger.table.columns) {
        const TimeColumn* time = mapping.time(column.name);
        const bool namesById = suggests(column.name, Sense::WorkflowId);
        if (has(column.name) || column.generated || column.hidden)
            continue;
        if (time &&
            (time->role == TimeRole::FirstSeen || time->role == TimeRole::Claimed || time->role == TimeRole::Updated))
            row << Assignment{column.name, Assignment::Kind::Now};
        else if (column.name == mapping.fields.value(Field::Workflow) || (namesById && !workflowId.isEmpty()))
            row << Assignment{column.name, Assignment::Kind::Value,
                              namesById && !workflowId.isEmpty() ? workflowId : workflow};
        else if (mapping.key.contains(column.name) || (!column.nullable && column.defaultSql.isEmpty() &&
                                                       !column.burnsIds && column.name != ledger.table.rangeColumn()))
            return fail(Kind::Refused, tr("Each row of %1 needs a \"%2\", and a list of ids does not say what it is.")
                                           .arg(ledger.title(), column.name));
    }
    return row;
}

} // namespace

Result<Plan> planImport(Store& store, const QStringList& keys, const QString& workflow, const QString& workflowId)
{
    const Ledger& ledger = store.ledger();
    if (keys.size() > mostRunsInPlan)
        return fail(Kind::Refused, tr("The list has more than %1 ids.").arg(formatCount(mostRunsInPlan)));
    Plan plan = TRY(beginPlan(store, Action::Import));
    const QList<Assignment> rest = TRY(doneRow(ledger, workflow, workflowId));
    QStringList distinct = keys;
    distinct.removeDuplicates();
    QList<Step> steps;
    QList<RunRef> refs;
    for (const QString& key : std::as_const(distinct)) {
        const QList<Assignment> assignments =
            QList{Assignment{ledger.mapping.key.last(), Assignment::Kind::Value, key}} + rest;
        Image image;
        for (const Assignment& assignment : assignments) {
            if (ledger.mapping.key.contains(assignment.column))
                image[assignment.column] = Cell::ofText(assignment.value);
        }
        refs << refOf(ledger, image);
        steps << Step{
            .run = refs.last(), .workflow = workflow, .assignments = assignments, .remark = tr("new, as done")};
    }
    const QList<Standing> standings = TRY(store.standings(refs, {Detail::Brief}));
    for (const auto& [step, standing] : std::views::zip(steps, standings)) {
        if (standing.matches.isEmpty() && standing.siblings.isEmpty())
            plan.steps << step;
    }
    plan.notes << tr("Later deliveries of these keys will be dropped as duplicates.")
               << tr("A seen id may have failed: a list is saved when its execution fails, too. Work cut off by a "
                     "crash may be missing from it.");
    if (const qsizetype present = steps.size() - plan.steps.size(); present > 0)
        plan.notes << counted(present, tr("%1 id is in the ledger already, and is left as it is."),
                              tr("%1 ids are in the ledger already, and are left as they are."));
    return withStatement(store, std::move(plan));
}

} // namespace ledgerdesk
