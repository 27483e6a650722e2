#include "core/workflow_data/entry_plans.h"

#include "core/base/json_text.h"
#include "core/base/lists.h"
#include "core/base/secret_shapes.h"
#include "core/base/text.h"
#include "core/model/entry_values.h"
#include "core/model/rules/rules.h"
#include "core/repair/import.h"
#include "core/repair/operations.h"
#include "core/repair/plan_runs.h"
#include "core/repair/planning.h"
#include "core/store/read_in_parts.h"
#include "core/workflow_data/read_entries.h"

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

Step stepFor(Action action, const Entry& entry)
{
    return {.action = action,
            .run = entry.row,
            .workflow = entry.workflow,
            .version = entry.version,
            .remark = labelOf(entry.kind).toLower() + (entry.remark.isEmpty() ? QString() : ", " + entry.remark)};
}

/// `change` makes the new value of the old one, and may add notes.
Result<Plan> planChange(Store& store, const Entry& entry,
                        const std::function<Result<QString>(const QString&, QStringList&)>& change)
{
    const Ledger& ledger = store.ledger();
    const QString& column = ledger.definition.valueColumn;
    if (!isKeyValue(entry.kind))
        return fail(Kind::Refused, tr("Only the entries of a key-value table can be edited."));
    const std::unique_ptr<Operation> set = makeSet(ledger);
    Plan plan = TRY(beginPlan(store, *set));
    Step step = stepFor(Action::Set, entry);
    const CurrentRun current = TRY(store.currentRuns({entry.row}, {Detail::Whole, Purpose::Update})).first();
    step.verdict = judgeAgain(ledger, step, current, set->versions(), {});
    if (step.verdict.permits(false)) {
        const Cell& old = current.matches.first().row[ledger.table.indexOf(column)];

        if (old.kind == Cell::Kind::Bytes)
            return fail(Kind::Refused, tr("Its value is not text, so it cannot be edited."));
        QStringList notes;
        const QString changed = TRY(change(old.text, notes));
        UpdateRow update{{{column, Assignment::Kind::Value, changed}}};
        for (const QString& time : ledger.mapping.timeColumns(TimeRole::Updated))
            update.assignments << Assignment{time, Assignment::Kind::Now};
        step.change = update;
        plan.notes = notes + plan.notes;
    }
    plan.steps << step;
    return finishPlan(store, *set, std::move(plan));
}

QString lossOf(EntryKind kind)
{
    switch (kind) {
    case EntryKind::Cache: return tr("A cache entry is fetched again when it is next needed.");
    case EntryKind::Trace: return tr("A run that would have resumed from its trace starts again.");
    case EntryKind::Cursor:
        return tr("Without its cursor, a workflow starts from its default: items are done again, or skipped.");
    case EntryKind::Buffer: return tr("The items in a buffer are never processed.");
    case EntryKind::IdList: return tr("Without its list of ids, a workflow does again whatever is delivered again.");
    case EntryKind::IdMapping: return tr("Without its mapping, a record is created a second time.");
    default: return tr("ledgerdesk cannot tell what a workflow does without this value.");
    }
}

} // namespace

Result<Plan> planSet(Store& store, const Entry& entry, const QString& typed)
{
    const Ledger& ledger = store.ledger();
    return planChange(store, entry, [&](const QString& old, QStringList& notes) -> Result<QString> {
        QString value = TRY(withTyped(entry.kind, old, typed,
                                      ledger.table.find(ledger.definition.valueColumn)->type == ColumnType::Json));
        if (value.contains(secretMask()) && !old.contains(secretMask()))
            return fail(
                Kind::Usage,
                tr("The new value has %1 in it, which would replace a secret. Reveal the value before you edit it.")
                    .arg(secretMask()));
        if (entry.kind == EntryKind::Cursor)
            notes << effectOfMove(positionIn(old), positionIn(value),
                                  !keyNamesSecret(entry.key) && maskSecrets(old) == old);
        return value;
    });
}

Result<Plan> planRemoveId(Store& store, const Entry& list, const QString& id)
{
    return planChange(store, list, [&](const QString& old, QStringList& notes) -> Result<QString> {
        if (list.kind != EntryKind::IdList || !isJson(old) || !itemsIn(old).contains(id))
            return fail(Kind::Refused, tr("%1 is not a list that has the id \"%2\".").arg(list.key, id));
        notes
            << tr("The next delivery of %1 will be done again. The list cannot show whether its work already happened.")
                   .arg(printable(id));
        return withoutItem(old, id);
    });
}

Result<Plan> planRemove(Store& store, const Entries& entries)
{
    if (entries.size() > mostRunsInPlan)
        return fail(Kind::Refused, tr("More than %1 match. Take them in parts, by workflow or by age.")
                                       .arg(counted(mostRunsInPlan, Holds::Entries)));
    const std::unique_ptr<Operation> remove = makeRemove(store.ledger());
    Plan plan = TRY(beginPlan(store, *remove));
    for (const Entry& entry : entries) {
        if (entry.kind == EntryKind::Lock)
            return fail(Kind::Refused, tr("A lock is not removed but broken, under the rules for claims."));
        plan.steps << stepFor(Action::Remove, entry);
        if (!plan.notes.contains(lossOf(entry.kind)))
            plan.notes << lossOf(entry.kind);
    }
    TRY(eachCurrentRun(store, listOf(entries, &Entry::row), Purpose::Delete,
                       [&](const QList<qsizetype>& places, const QList<CurrentRun>& currentRuns) {
                           for (const auto& [place, current] : std::views::zip(places, currentRuns)) {
                               Step& step = plan.steps[place];
                               step.verdict = judgeRemoval(entries[place], current, plan.madeAt);
                               step.size = current.matches.isEmpty() ? 0 : charactersIn(current.matches.first().row);
                           }
                           return Result<>();
                       }));
    return finishPlan(store, *remove, std::move(plan));
}

Result<Plan> planBreak(Store& store, const Entries& locks)
{
    QList<RunRef> refs;
    for (const Entry& lock : locks) {
        if (lock.kind != EntryKind::Lock)
            return fail(Kind::Refused, tr("%1 is not a lock.").arg(lock.key));
        refs << lock.row;
    }
    return planRepair(store, {{Action::Release, refs}});
}

Result<Entries> findPurgeable(const WorkflowData& workflowData, const Purge& purge, const Opener& opener)
{
    const bool named = !purge.kinds.isEmpty() || !purge.keys.isEmpty();
    const EntryQuery query{.workflow = purge.workflow,
                           .kinds = named ? purge.kinds : QList{EntryKind::Cache, EntryKind::Trace},
                           .keys = purge.keys,
                           .source = purge.source,
                           .limit = mostRunsInPlan + 1,
                           .everyMapping = purge.kinds.contains(EntryKind::IdMapping),
                           .test = [&](const Entry& entry, Instant now) {
                               return entry.table && entry.written && now - *entry.written > purge.olderThan &&
                                      (named || entry.hasExpired(now) ||
                                       (entry.kind == EntryKind::Trace && !entry.expires));
                           }};
    WorkflowData own = workflowData;
    own.definition.integrations.n8n.reset();
    return TRY(readEntries(own, query, opener)).entries;
}

Result<Plan> planPurge(Store& store, WorkflowData workflowData, const Purge& purge)
{
    workflowData.tables.removeIf(
        [&](const EntryTable& table) { return table.ledger.definition != store.ledger().definition; });
    return planRemove(store, TRY(findPurgeable(workflowData, purge, store.opener())));
}

Result<Plan> planImportList(Store& store, const Entry& list, const QString& prefix)
{
    if (list.kind != EntryKind::IdList)
        return fail(Kind::Refused,
                    list.kind == EntryKind::DedupeHistory
                        ? tr("A Remove Duplicates history holds only hashes, from which no key can be recovered.")
                        : tr("%1 is not a list of ids.").arg(list.key));
    if (list.isCut)
        return fail(Kind::Refused, tr("%1 is too long to read whole.").arg(list.key));
    QStringList ids = itemsIn(list.value);
    if (std::ranges::any_of(ids, looksLikeJson))
        return fail(Kind::Refused,
                    tr("The items of %1 are not plain ids, so there is no telling which part of each is its key.")
                        .arg(list.key));
    ids.removeIf([](const QString& id) { return id.isEmpty() || id == "null"; });
    return planImport(store, textsOf(ids, [&](const QString& id) { return prefix + id; }), list.workflow,
                      list.workflowId);
}

} // namespace ledgerdesk
