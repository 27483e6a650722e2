#include "core/repair/history.h"

#include "core/model/row_snapshot.h"
#include "core/model/rules/undo_rules.h"
#include "core/repair/evidence.h"
#include "core/store/read_in_parts.h"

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

SinceThen sinceThenOf(const Ledger& ledger, const AuditEntry& entry, const CurrentRun& current)
{
    if (!entry.undoneBy.isEmpty())
        return SinceThen::Undone;
    const bool released = entry.repair.action == Action::Release;
    const Row key = refOf(ledger, entry.subject()).keyCells;
    const auto own = std::ranges::find(current.matches, key, &Run::keyCells);
    const Run* run = own == current.matches.end() ? nullptr : &*own;
    const bool unique = ledger.table.isUnique(ledger.mapping.key);
    for (const Run& other : current.siblings) {
        if (other.state != State::Duplicate && (unique || other.firstSeen > entry.at - 1s) &&
            (!run || other.firstSeen > run->firstSeen))
            run = &other;
    }
    if (!isJudged(entry.repair.action)) {
        const bool asLeft = run ? entry.after && differences(ledger, *entry.after, run->row).isEmpty() : !entry.after;
        if (asLeft)
            return SinceThen::Unchanged;
        if (run)
            return SinceThen::Changed;
        return SinceThen::Gone;
    }
    if (!run)
        return entry.after ? SinceThen::Gone : SinceThen::StillFree;
    if (entry.after && std::ranges::all_of(ledger.mapping.versionColumns(), [&](const QString& column) {
            return run->row[ledger.table.indexOf(column)] == entry.after->value(column);
        }))
        return released ? SinceThen::StillFree : SinceThen::Unchanged;
    if ((run->state == State::Done || run->state == State::Failed) && bearsOldClaim(ledger, entry, *run))
        return SinceThen::LateWorker;
    switch (run->state) {
    case State::Pending: return SinceThen::ClaimedAgain;
    case State::Done: return SinceThen::Done;
    case State::Failed: return SinceThen::Failed;
    default: return SinceThen::Changed;
    }
}

} // namespace

Result<History> withSinceThen(Reader& store, const AuditEntries& entries)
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
    const QList<CurrentRun> currentRuns = TRY(store.currentRuns(refs, {detail}));
    History history;
    qsizetype next = 0;
    for (const AuditEntry& entry : entries)
        history << HistoryEntry{entry, entry.canBeUndone() ? sinceThenOf(ledger, entry, currentRuns[next++])
                                                           : SinceThen::None};
    return history;
}

Result<History> readHistory(Reader& store, const AuditQuery& query)
{
    History history;
    TRY(eachAuditEntry(store, query, [&](const AuditEntries& entries) -> Result<> {
        for (HistoryEntry& item : TRY(withSinceThen(store, entries))) {
            item.entry.before.reset();
            item.entry.after.reset();
            history << item;
        }
        return {};
    }));
    return history;
}

Result<QMap<SinceThen, qint64>> countSinceThen(Reader& store, const QString& repair)
{
    QMap<SinceThen, qint64> counts;
    TRY(eachAuditEntry(store, {.repair = repair}, [&](const AuditEntries& entries) -> Result<> {
        for (const HistoryEntry& item : TRY(withSinceThen(store, entries)))
            ++counts[item.sinceThen];
        return {};
    }));
    return counts;
}

Result<std::optional<HistoryEntry>> findDeletedKey(Reader& store, const Filter& filter)
{
    for (const AuditEntry& entry :
         TRY(store.audit({.keys = filter.keys, .search = filter.search, .withSnapshots = false, .limit = 500}))) {
        if (entry.repair.releaseBy != ReleaseBy::Delete || !entry.undoneBy.isEmpty() ||
            !entry.key.contains(filter.search, Qt::CaseInsensitive))
            continue;
        if (const History whole = TRY(readHistory(store, {.repair = entry.repair.id, .keys = {entry.key}}));
            !whole.isEmpty())
            return whole.first();
    }
    return std::nullopt;
}

Result<RunDetails> readRunDetails(Reader& store, const Run& run)
{
    RunDetails details{TRY(store.currentRuns({refOf(run)}, {Detail::Whole})).first()};
    // A role that may not read the audit can still look at runs.
    details.history = readHistory(store, {.keys = {run.key()}, .limit = 50}).value_or(History());
    details.evidence = TRY(gatherEvidence(store, {details.current})).first();
    return details;
}

} // namespace ledgerdesk
