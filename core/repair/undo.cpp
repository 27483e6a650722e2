#include "core/repair/undo.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/ledger/named_keys.h"

#include <QSet>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

Image withoutTicking(const Ledger& ledger, Image image)
{
    for (const QString& column : ledger.mapping.tickingColumns())
        image.remove(column);
    return image;
}

QString whatHappensNext(const RepairHeader& repair)
{
    if (repair.action == Action::Import)
        return tr("The imported rows are deleted, so the next delivery of their keys will run.");
    if (!isJudged(repair.action))
        return tr("The entries go back to what they were, and their workflows will go on from there.");
    if (repair.action == Action::MarkDone)
        return tr("These runs go back to pending or failed, even if a worker has since finished one without changing "
                  "its row. Their keys become claimable again wherever your workflow "
                  "retakes such rows.");
    if (repair.action == Action::Release && repair.releaseBy == ReleaseBy::Delete)
        return tr("The deleted rows come back, and block their keys again.");
    return tr("The rows go back to what they were. A key becomes claimable again if its lease has ended, or if your "
              "workflow retakes such rows.");
}

/// Whether a related table, which need have no foreign key, has rows for the entry's old id.
bool isReferredTo(Store& store, const AuditEntry& entry)
{
    const Ledger& ledger = store.ledger();
    const QString id = ledger.identity().first();
    for (const Related& related : ledger.definition.around.related) {
        if (related.from == id && store.lookUp(related, {entry.before->value(id).text}) != QMultiHash<QString, Image>())
            return true;
    }
    return false;
}

/// The entries are all of the plan's repair.
Result<QList<Step>> stepsToUndo(Store& store, const Plan& plan, const AuditEntries& entries)
{
    const Ledger& ledger = store.ledger();
    const QList<RunRef> refs = listOf(entries, [&](const AuditEntry& entry) { return refOf(ledger, entry.subject()); });
    const UndoJudge judge(ledger, plan.undoes, TRY(store.audit(Batch{.targets = refs}.historyQuery())));
    QList<Step> steps(entries.size());
    TRY(eachStanding(store, refs, plan.purpose(),
                     [&](const QList<qsizetype>& places, const QList<Standing>& standings) -> Result<> {
                         for (const auto& [place, standing] : std::views::zip(places, standings)) {
                             const AuditEntry& entry = entries[place];
                             Step& step = steps[place];
                             step = {.run = refs[place],
                                     .id = entry.subject().value(ledger.table.rangeColumn()).integer(),
                                     .workflow = entry.workflow,
                                     .verdict = judge.judge(entry, standing),
                                     .size = entry.size,
                                     .undoes = entry.number};
                             if (!step.verdict.permits(false) || !judge.needsNewId(entry, standing))
                                 continue;
                             if (isReferredTo(store, entry))
                                 step.verdict = {Permission::Refused, Reason::IdReused};
                             else
                                 step.remark = tr("under a new id, since another run has its old one");
                         }
                         return {};
                     }));
    return steps;
}

} // namespace

QStringList differences(const Ledger& ledger, const Image& image, const Row& row)
{
    QStringList columns;
    for (const auto& [column, cell] : std::views::zip(ledger.table.columns, row)) {
        if (!column.generated && image.contains(column.name) && image[column.name] != cell)
            columns << column.name;
    }
    return columns;
}

std::optional<Image> imageToRestore(const Ledger& ledger, const AuditEntry& entry)
{
    return entry.before && entry.after ? withoutTicking(ledger, *entry.before) : entry.before;
}

Result<QHash<qint64, AuditEntry>> entriesUndoneBy(Store& store, const QString& repair, const QList<Step>& steps)
{
    QHash<qint64, AuditEntry> entries;
    if (repair.isEmpty() || steps.isEmpty())
        return entries;
    for (const AuditEntry& entry : TRY(store.audit({.repair = repair, .numbers = listOf(steps, &Step::undoes)})))
        entries.insert(entry.number, entry);
    if (entries.size() != steps.size())
        return fail(tr("The audit has lost entries of repair %1.").arg(repair));
    return entries;
}

UndoJudge::UndoJudge(const Ledger& ledger, const QString& repair, const AuditEntries& history) : m_ledger(ledger)
{
    for (const AuditEntry& entry : history) {
        if (entry.repair.id == repair && !entry.undoneBy.isEmpty())
            m_undone << entry.number;
        if (entry.repair.id != repair && entry.repair.action != Action::Undo && entry.undoneBy.isEmpty())
            m_lastRepaired[entry.key] = std::max(m_lastRepaired.value(entry.key), entry.at);
    }
}

bool UndoJudge::needsNewId(const AuditEntry& entry, const Standing& standing) const
{
    return !entry.after && !standing.matches.isEmpty() &&
           standing.matches.first().keyCells != refOf(m_ledger, *entry.before).keyCells;
}

Reason UndoJudge::obstacleTo(const AuditEntry& entry, const Standing& standing) const
{
    const Table& table = m_ledger.table;
    if (!entry.undoneBy.isEmpty() || m_undone.contains(entry.number))
        return Reason::AlreadyUndone;
    if (!table.schemaless &&
        !std::ranges::all_of(entry.subject().keys(), [&](const QString& column) { return table.find(column); }))
        return Reason::ColumnsChanged;
    // Where a key may have several rows, those that were there before the repair do not count.
    const bool unique = table.isUnique(m_ledger.mapping.key);
    const bool taken = std::ranges::any_of(standing.siblings, [&](const Run& other) {
        const std::optional<Instant> seen = std::max(other.signs.lastSign, other.firstSeen);
        return other.state != State::Duplicate && (unique || !seen || *seen > entry.at - 1s);
    });
    if (entry.after) {
        if (standing.matches.size() != 1)
            return standing.matches.isEmpty() ? Reason::Gone : Reason::Indistinguishable;
        if (!differences(m_ledger, withoutTicking(m_ledger, *entry.after), standing.matches.first().row).isEmpty())
            return Reason::Moved;
        const bool freed = entry.repair.action == Action::Release || entry.repair.action == Action::MarkFailed;
        const bool claimedSince = std::ranges::any_of(standing.siblings, [&](const Run& other) {
            return other.state != State::Duplicate && std::max(other.firstSeen, other.claimed) > entry.at - 1s;
        });
        return freed && claimedSince ? Reason::KeyTaken : Reason::None;
    }
    if (taken || (!standing.matches.isEmpty() && !needsNewId(entry, standing)))
        return Reason::KeyTaken;
    const QStringList identity = m_ledger.identity();
    const bool mayBeRenumbered = identity.size() == 1 && table.find(identity.first())->numbered &&
                                 !m_ledger.mapping.key.contains(identity.first());
    return needsNewId(entry, standing) && (!mayBeRenumbered || standing.hasDependents) ? Reason::IdReused
                                                                                       : Reason::None;
}

Verdict UndoJudge::judge(const AuditEntry& entry, const Standing& standing) const
{
    if (const Reason obstacle = obstacleTo(entry, standing); obstacle != Reason::None)
        return {Permission::Refused, obstacle};
    if (m_lastRepaired.value(entry.key) > entry.at)
        return {Permission::Refused, Reason::Moved};
    return entry.before ? Verdict() : unlessLossy({}, standing);
}

Result<Plan> planUndo(Store& store, const QString& repair, const QStringList& keys)
{
    const Ledger& ledger = store.ledger();
    Plan plan = TRY(beginPlan(store, Action::Undo));
    plan.undoes = repair;
    const AuditEntry newest = TRY(store.audit({.repair = repair, .withImages = false, .limit = 1})).value(0);
    if (repair.isEmpty() || newest.repair.id.isEmpty())
        return fail(tr("%1 has no repair \"%2\" in its audit.").arg(ledger.title(), repair));
    if (!newest.canBeUndone())
        return fail(Kind::Refused, tr("That cannot be undone. To take back an undo, make the repair again."));
    plan.deletes = newest.repair.action == Action::Import;

    NamedKeys named(keys);
    QSet<QString> missing = setOf(keys);
    const auto take = [&](AuditEntries entries) -> Result<> {
        entries.removeIf(
            [&](const AuditEntry& entry) { return !keys.isEmpty() && !named.mayName(entry.key, entry.bareKey); });
        for (const AuditEntry& entry : std::as_const(entries)) {
            named.meet(entry.key, entry.bareKey);
            missing.remove(entry.key);
            missing.remove(entry.bareKey);
        }
        if (!entries.isEmpty())
            plan.steps << TRY(stepsToUndo(store, plan, entries));
        return {};
    };
    constexpr qsizetype mostLookedUp = 2000; // More keys are quicker picked out here.
    TRY(eachAuditEntry(store, {.repair = repair, .keys = keys.size() <= mostLookedUp ? keys : QStringList()}, take));
    std::ranges::reverse(plan.steps);
    // New ids come last, so that none takes the id of a row that is still to come back.
    std::ranges::stable_partition(plan.steps, [](const Step& step) { return step.remark.isEmpty(); });
    for (Step& step : plan.steps) {
        if (!keys.isEmpty() && !named.namesAlone(step.key(), step.run.keyCells.last().text))
            step.verdict = {Permission::Refused, Reason::AmbiguousKey};
    }
    for (const QString& key : std::as_const(missing))
        plan.steps << Step{.run = {{}, {Cell::ofText(key)}}, .verdict = {Permission::Refused, Reason::KeyNotFound}};
    plan.notes << whatHappensNext(newest.repair);
    return withStatement(store, std::move(plan));
}

} // namespace ledgerdesk
