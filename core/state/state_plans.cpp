#include "core/state/state_plans.h"

#include "core/base/json_text.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/discover/vocabulary.h"
#include "core/ledger/named_keys.h"
#include "core/repair/import.h"
#include "core/state/read_entries.h"
#include "core/state/values.h"

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

Step stepFor(const Entry& entry)
{
    return {.run = entry.row,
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
    Plan plan = TRY(beginPlan(store, Action::Set));
    Step step = stepFor(entry);
    const Standing standing = TRY(store.standings({entry.row}, {Detail::Whole, Purpose::Rewrite})).first();
    step.verdict = judgeStanding(Action::Set, standing, {});
    if (step.verdict.permits(false) && Versions(ledger, Action::Set).of(standing.matches.first().row) != entry.version)
        step.verdict = {Permission::Refused, Reason::Moved};
    if (step.verdict.permits(false)) {
        const Cell& old = standing.matches.first().row[ledger.table.indexOf(column)];

        if (old.kind == Cell::Kind::Bytes)
            return fail(Kind::Refused, tr("Its value is not text, so it cannot be edited."));
        const QString changed = TRY(change(old.text, plan.notes));
        step.assignments << Assignment{column, Assignment::Kind::Value, changed};
        for (const QString& time : ledger.mapping.timeColumns(TimeRole::Updated))
            step.assignments << Assignment{time, Assignment::Kind::Now};
        plan.notes << tr("An execution that has already read the old value may still write over the new one.");
    }
    plan.steps << step;
    return withStatement(store, std::move(plan));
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
    case EntryKind::Mapping: return tr("Without its mapping, a record is created a second time.");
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
    Plan plan = TRY(beginPlan(store, Action::Remove));
    for (const Entry& entry : entries) {
        if (entry.kind == EntryKind::Lock)
            return fail(Kind::Refused, tr("A lock is not removed but broken, under the rules for claims."));
        plan.steps << stepFor(entry);
        if (suggests(entry.key, Sense::LockKey) && !entry.hasExpired(plan.madeAt)) // A lock that is kept among values.
            plan.steps.last().verdict = {Permission::ForcedOnly,
                                         entry.expires ? Reason::LeaseRunning : Reason::AgeUnknown};
        if (!plan.notes.contains(lossOf(entry.kind)))
            plan.notes << lossOf(entry.kind);
    }
    TRY(eachStanding(store, listOf(entries, &Entry::row), Purpose::Delete,
                     [&](const QList<qsizetype>& places, const QList<Standing>& standings) {
                         for (const auto& [place, standing] : std::views::zip(places, standings)) {
                             Step& step = plan.steps[place];
                             step.verdict = unlessLossy(step.verdict, standing);
                             step.size = standing.matches.isEmpty() ? 0 : charactersIn(standing.matches.first().row);
                         }
                         return Result<>();
                     }));
    return withStatement(store, std::move(plan));
}

Result<Plan> planBreak(Store& store, const Entries& locks)
{
    QList<RunRef> refs;
    for (const Entry& lock : locks) {
        if (lock.kind != EntryKind::Lock)
            return fail(Kind::Refused, tr("%1 is not a lock.").arg(lock.key));
        refs << lock.row;
    }
    return planRepair(store, Action::Release, refs);
}

Result<Entries> findPurgeable(const Memory& memory, const Purge& purge, const std::stop_token& stop)
{
    const bool named = !purge.kinds.isEmpty() || !purge.keys.isEmpty();
    const EntryQuery query{.workflow = purge.workflow,
                           .kinds = named ? purge.kinds : QList{EntryKind::Cache, EntryKind::Trace},
                           .keys = purge.keys,
                           .source = purge.source,
                           .limit = mostRunsInPlan + 1,
                           .everyMapping = purge.kinds.contains(EntryKind::Mapping),
                           .test = [&](const Entry& entry, Instant now) {
                               return entry.table && entry.written && now - *entry.written > purge.olderThan &&
                                      (named || entry.hasExpired(now) ||
                                       (entry.kind == EntryKind::Trace && !entry.expires));
                           }};
    Memory own = memory;
    own.definition.around.n8n.reset();
    return TRY(readEntries(own, query, stop)).entries;
}

Result<> checkUnambiguous(const Entries& entries, const QStringList& keys)
{
    NamedKeys named(keys);
    for (const Entry& entry : entries)
        named.meet(joinKey(entry.row.keyCells), entry.key);
    QStringList shared;
    for (const Entry& entry : entries) {
        const QString key = joinKey(entry.row.keyCells);
        if (entry.table && entry.kind != EntryKind::Mapping && named.mayName(key, entry.key) &&
            !named.namesAlone(key, entry.key))
            shared << key;
    }
    if (!shared.isEmpty())
        return fail(Kind::Refused,
                    tr("Several entries have that key: %1. Nothing was changed. Narrow it with --workflow.")
                        .arg(listed(shared)));
    return {};
}

Result<Ledger> tableOf(const Memory& memory, const Entries& entries)
{
    if (entries.isEmpty())
        return fail(Kind::Refused, tr("No entry matches."));
    if (std::ranges::any_of(entries, [](const Entry& entry) { return !entry.table; }))
        return fail(Kind::Refused, tr("That is n8n's own memory, which ledgerdesk only reads: a running execution "
                                      "would write over any change."));
    QStringList sources = textsOf(entries, [](const Entry& entry) { return entry.source; });
    sources.removeDuplicates();
    if (std::ranges::any_of(entries, [&](const Entry& entry) { return entry.table != entries.first().table; }))
        return fail(Kind::Usage,
                    tr("These entries are in several tables: %1. Take one table at a time.").arg(listed(sources)));
    return memory.tables[*entries.first().table].ledger;
}

Result<Plan> planPurge(Store& store, Memory memory, const Purge& purge)
{
    memory.tables.removeIf(
        [&](const StateTable& table) { return table.ledger.definition != store.ledger().definition; });
    return planRemove(store, TRY(findPurgeable(memory, purge, store.stop())));
}

Result<Plan> planImportList(Store& store, const Entry& list, const QString& prefix)
{
    if (list.kind != EntryKind::IdList)
        return fail(Kind::Refused,
                    list.kind == EntryKind::History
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

QString versionOf(const Entry& entry)
{
    return QByteArray(entry.version.data(), 6).toHex();
}

bool isAsSeen(const Entry& entry, const QString& seen)
{
    return seen == versionOf(entry) || seen == entry.value ||
           (entry.kind == EntryKind::Cursor && seen == positionIn(entry.value));
}

} // namespace ledgerdesk
