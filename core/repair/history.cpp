#include "core/repair/history.h"

#include "core/base/text.h"
#include "core/repair/undo.h"

namespace ledgerdesk {

namespace {

/// Whether the row still bears the marks of the claim that was repaired. A new claim would have renewed one of them.
bool bearsOldClaim(const Ledger& ledger, const AuditEntry& entry, const Run& run)
{
    const Mapping& mapping = ledger.mapping;
    QStringList marks = mapping.timeColumns(TimeRole::Claimed)
                        << mapping.fields.value(Field::Holder) << mapping.fields.value(Field::Attempts);
    marks.removeAll(QString());
    bool evidence = false;
    for (const QString& column : marks) {
        const Cell& now = run.row[ledger.table.indexOf(column)];
        const bool asBefore = now == entry.before->value(column);
        if (!asBefore && !(entry.after && now == entry.after->value(column)))
            return false;
        // An attempt count starts again with a new row.
        evidence |= asBefore && !now.isNull() && (entry.after || column != mapping.fields.value(Field::Attempts));
    }
    return evidence;
}

Fate fateOf(const Ledger& ledger, const AuditEntry& entry, const Standing& standing)
{
    if (!entry.undoneBy.isEmpty())
        return Fate::Undone;
    const bool released = entry.repair.action == Action::Release;
    const Row key = refOf(ledger, entry.subject()).keyCells;
    const auto own = std::ranges::find(standing.matches, key, &Run::keyCells);
    const Run* run = own == standing.matches.end() ? nullptr : &*own;
    const bool unique = ledger.table.isUnique(ledger.mapping.key);
    for (const Run& other : standing.siblings) {
        if (other.state != State::Duplicate && (unique || other.firstSeen > entry.at - 1s) &&
            (!run || other.firstSeen > run->firstSeen))
            run = &other;
    }
    if (!isJudged(entry.repair.action)) {
        const bool asLeft = run ? entry.after && differences(ledger, *entry.after, run->row).isEmpty() : !entry.after;
        return asLeft ? Fate::Unchanged : run ? Fate::Changed : Fate::Gone;
    }
    if (!run)
        return entry.after ? Fate::Gone : Fate::StillFree;
    if (entry.after && std::ranges::all_of(ledger.mapping.versionColumns(), [&](const QString& column) {
            return run->row[ledger.table.indexOf(column)] == entry.after->value(column);
        }))
        return released ? Fate::StillFree : Fate::Unchanged;
    if ((run->state == State::Done || run->state == State::Failed) && bearsOldClaim(ledger, entry, *run))
        return Fate::LateWorker;
    switch (run->state) {
    case State::Pending: return Fate::ClaimedAgain;
    case State::Done: return Fate::Done;
    case State::Failed: return Fate::Failed;
    default: return Fate::Changed;
    }
}

} // namespace

QString labelOf(Fate fate)
{
    switch (fate) {
    case Fate::None: return {};
    case Fate::StillFree: return tr("Still free");
    case Fate::Unchanged: return tr("Unchanged");
    case Fate::ClaimedAgain: return tr("Claimed again");
    case Fate::Done: return tr("Done");
    case Fate::Failed: return tr("Failed since");
    case Fate::LateWorker: return tr("Overwritten by a late worker");
    case Fate::Undone: return tr("Undone");
    case Fate::Gone: return tr("Deleted since");
    case Fate::Changed: return tr("Changed since");
    }
    Q_UNREACHABLE();
}

Result<History> withFates(Store& store, const AuditEntries& entries)
{
    const Ledger& ledger = store.ledger();
    QList<RunRef> refs;
    Detail detail = Detail::Brief;
    for (const AuditEntry& entry : entries) {
        if (entry.canBeUndone())
            refs << refOf(ledger, entry.subject());
        if (entry.canBeUndone() && !isJudged(entry.repair.action))
            detail = Detail::Whole;
    }
    const QList<Standing> standings = TRY(store.standings(refs, {detail}));
    History history;
    qsizetype next = 0;
    for (const AuditEntry& entry : entries)
        history << HistoryEntry{entry, entry.canBeUndone() ? fateOf(ledger, entry, standings[next++]) : Fate::None};
    return history;
}

Result<History> readHistory(Store& store, const AuditQuery& query)
{
    History history;
    TRY(eachAuditEntry(store, query, [&](const AuditEntries& entries) -> Result<> {
        for (HistoryEntry& item : TRY(withFates(store, entries))) {
            item.entry.before.reset();
            item.entry.after.reset();
            history << item;
        }
        return {};
    }));
    return history;
}

Result<QMap<Fate, qint64>> countFates(Store& store, const QString& repair)
{
    QMap<Fate, qint64> counts;
    TRY(eachAuditEntry(store, {.repair = repair}, [&](const AuditEntries& entries) -> Result<> {
        for (const HistoryEntry& item : TRY(withFates(store, entries)))
            ++counts[item.fate];
        return {};
    }));
    return counts;
}

Result<std::optional<HistoryEntry>> findDeletedKey(Store& store, const Filter& filter)
{
    for (const AuditEntry& entry :
         TRY(store.audit({.keys = filter.keys, .search = filter.search, .withImages = false, .limit = 500}))) {
        if (entry.repair.releaseBy != ReleaseBy::Delete || !entry.undoneBy.isEmpty() ||
            !entry.key.contains(filter.search, Qt::CaseInsensitive))
            continue;
        if (const History whole = TRY(readHistory(store, {.repair = entry.repair.id, .keys = {entry.key}}));
            !whole.isEmpty())
            return whole.first();
    }
    return std::nullopt;
}

QString describe(const RepairHeader& repair)
{
    const QString what = repair.releaseBy ? QString("%1 (%2)").arg(labelOf(repair.action), nameOf(*repair.releaseBy))
                                          : labelOf(repair.action);
    return repair.forced ? tr("%1, forced").arg(what) : what;
}

} // namespace ledgerdesk
