#include "core/repair/undo.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/store/audit_record.h"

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

/// When each key was last repaired by something other than this repair, and not taken back.
Result<QHash<QString, Instant>> otherRepairs(Store& store, const QString& repair, const QStringList& bareKeys)
{
    QHash<QString, Instant> latest;
    TRY(eachAuditEntry(store, {.keys = bareKeys, .withImages = false}, [&](const AuditEntries& entries) {
        for (const AuditEntry& entry : entries) {
            if (entry.repair.id != repair && entry.repair.action != Action::Undo && entry.undoneBy.isEmpty())
                latest[entry.key] = std::max(latest.value(entry.key), entry.at);
        }
        return Result<>();
    }));
    return latest;
}

/// The entries are all of one repair.
Result<QList<Step>> stepsToUndo(Store& store, const AuditEntries& entries, bool deletes)
{
    const Ledger& ledger = store.ledger();
    const QList<RunRef> refs = listOf(entries, [&](const AuditEntry& entry) { return refOf(ledger, entry.subject()); });
    const QList<Standing> standings = TRY(store.standings(refs, Detail::Whole, deletes));
    const QStringList bareKeys = listOf(entries, &AuditEntry::bareKey);
    const QHash<QString, Instant> later = TRY(otherRepairs(store, entries.first().repair.id, bareKeys));
    QList<Step> steps;
    for (const auto& [entry, ref, standing] : std::views::zip(entries, refs, standings)) {
        Verdict verdict = judgeUndo(ledger, entry, standing);
        if (verdict.permits(false) && later.value(entry.key) > entry.at)
            verdict = {Permission::Refused, Reason::Moved};
        steps << Step{.run = ref,
                      .id = entry.subject().value(ledger.table.rangeColumn()).integer(),
                      .workflow = entry.workflow,
                      .verdict = verdict,
                      .undoes = std::make_shared<AuditEntry>(entry)};
    }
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

Verdict judgeUndo(const Ledger& ledger, const AuditEntry& entry, const Standing& standing)
{
    const auto refused = [](Reason reason) { return Verdict{Permission::Refused, reason}; };
    if (!entry.undoneBy.isEmpty())
        return refused(Reason::AlreadyUndone);
    if (!ledger.table.schemaless &&
        !std::ranges::all_of(entry.subject().keys(), [&](const QString& column) { return ledger.table.find(column); }))
        return refused(Reason::ColumnsChanged);
    if (entry.after) {
        if (standing.matches.size() != 1)
            return refused(standing.matches.isEmpty() ? Reason::Gone : Reason::Indistinguishable);
        if (!differences(ledger, withoutTicking(ledger, *entry.after), standing.matches.first().row).isEmpty())
            return refused(Reason::Moved);
        return standing.hasDependents ? refused(Reason::WouldCascade) : Verdict();
    }
    if (!standing.matches.isEmpty())
        return refused(standing.matches.first().keyCells == refOf(ledger, *entry.before).keyCells ? Reason::KeyTaken
                                                                                                  : Reason::IdReused);
    // Where a key may have several rows, those that were there before the release do not count.
    const bool unique = ledger.table.isUnique(ledger.mapping.key);
    const bool taken = std::ranges::any_of(standing.siblings, [&](const Run& other) {
        const std::optional<Instant> seen = std::max(other.signs.lastSign, other.firstSeen);
        return other.state != State::Duplicate && (unique || !seen || *seen > entry.at - 1s);
    });
    return taken ? refused(Reason::KeyTaken) : Verdict();
}

Result<Plan> planUndo(Store& store, const QString& repair, const QStringList& keys, qint64 largest)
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

    const QSet<QString> wanted = setOf(keys);
    QSet<QString> found;
    qint64 held = 0;
    const auto take = [&](AuditEntries entries) -> Result<> {
        entries.removeIf([&](const AuditEntry& entry) {
            return !keys.isEmpty() && !wanted.contains(entry.key) && !wanted.contains(entry.bareKey);
        });
        for (const AuditEntry& entry : std::as_const(entries)) {
            found << entry.key << entry.bareKey;
            held += charactersIn(entry);
        }
        if (held > largest && plan.steps.size() + entries.size() > 1)
            return fail(Kind::Refused, tr("Those rows hold more than %1 characters, which is too much for one undo. "
                                          "Take them back in parts, by key.")
                                           .arg(formatCount(largest)));
        if (!entries.isEmpty())
            plan.steps << TRY(stepsToUndo(store, entries, plan.deletes));
        return {};
    };
    constexpr qsizetype mostLookedUp = 2000; // More keys are quicker picked out here.
    TRY(eachAuditEntry(store, {.repair = repair, .keys = keys.size() <= mostLookedUp ? keys : QStringList()}, take));
    std::ranges::reverse(plan.steps);
    for (const QString& key : wanted - found)
        plan.steps << Step{.run = {{}, {Cell::ofText(key)}}, .verdict = {Permission::Refused, Reason::KeyNotFound}};
    plan.notes << whatHappensNext(newest.repair);
    return withStatement(store, std::move(plan));
}

} // namespace ledgerdesk
