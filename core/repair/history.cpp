#include "core/repair/history.h"

#include "core/base/lists.h"
#include "core/model/row_snapshot.h"
#include "core/model/rules/undo_rules.h"
#include "core/model/stored_time.h"
#include "core/repair/evidence.h"
#include "core/store/read_in_parts.h"

#include <ranges>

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
    case State::Queued: return released ? SinceThen::StillFree : SinceThen::Changed;
    default: return SinceThen::Changed;
    }
}

/// Whether a run that was done just after this release would still be there to see.
Result<bool> wouldRemember(Reader& store, const AuditEntry& release)
{
    const Ledger& ledger = store.ledger();
    const bool isDated = ledger.mapping.firstSeen() != nullptr;
    for (const TimeColumn& time : isDated ? QList<TimeColumn>() : ledger.mapping.times) {
        const std::optional<Instant> expiry =
            readTime(release.subject().value(time.column), time.format, ledger.naiveZone);
        if (time.role == TimeRole::Other && expiry > release.at && expiry < TRY(store.recentClock()))
            return false;
    }
    return store.hasRun({.states = {State::Done}, .until = isDated ? std::optional(release.at) : std::nullopt});
}

/// What the rows cannot show of released keys: that someone has closed them, or that a finished run would leave no
/// trace.
Result<> addWhatRowsHide(Reader& store, History& history)
{
    const auto isWaiting = [](const HistoryEntry& item) {
        return item.entry.repair.action == Action::Release && isOwed(item.sinceThen);
    };
    auto waiting = history | std::views::filter(isWaiting) |
                   std::views::transform([](HistoryEntry& item) { return &item; }) | std::ranges::to<QList>();
    if (waiting.isEmpty() || store.ledger().definition.holds != Holds::Runs)
        return {};
    const QStringList keys = listOf(waiting, [](const HistoryEntry* item) { return item->entry.bareKey; });
    QHash<QString, Instant> closed;
    for (const AuditEntry& entry : TRY(store.audit({.keys = keys, .withSnapshots = false, .actions = {Action::Close}})))
        closed[entry.key] = std::max(closed.value(entry.key), entry.at);
    QHash<QString, bool> remembers; // By repair.
    for (HistoryEntry* item : waiting) {
        const AuditEntry& entry = item->entry;
        const bool hasNoRow = item->sinceThen == SinceThen::StillFree && !entry.after;
        if (hasNoRow && !remembers.contains(entry.repair.id))
            remembers[entry.repair.id] = TRY(wouldRemember(store, entry));
        if (closed.value(entry.key) >= entry.at)
            item->sinceThen = SinceThen::Closed;
        else
            item->mayBeForgotten = hasNoRow && !remembers[entry.repair.id];
    }
    return {};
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
    TRY(addWhatRowsHide(store, history));
    return history;
}

Result<History> readHistory(Reader& store, const AuditQuery& query)
{
    History history;
    TRY(eachAuditEntry(store, query, [&](const AuditEntries& entries) -> Result<> {
        for (HistoryEntry& item : TRY(withSinceThen(store, entries))) {
            item.entry.before.reset();
            item.entry.after.reset();
            // The answer to a delivery stands for its attempt.
            const AuditEntry& newer = history.isEmpty() ? item.entry : history.last().entry;
            if (item.entry.repair.action != Action::Deliver || newer.repair.id != item.entry.repair.id ||
                newer.number != item.entry.number + 1)
                history << item;
        }
        return {};
    }));
    return history;
}

Result<std::optional<HistoryEntry>> findDeletedKey(Reader& store, const Filter& filter)
{
    const QString part = filter.search.isEmpty() ? filter.find : filter.search;
    for (const AuditEntry& entry : TRY(store.audit({.keys = filter.keys,
                                                    .search = part,
                                                    .withSnapshots = false,
                                                    .limit = 500,
                                                    .actions = {Action::Release}}))) {
        if (entry.repair.releaseBy != ReleaseBy::Delete || !entry.undoneBy.isEmpty() ||
            !entry.key.contains(part, Qt::CaseInsensitive))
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
