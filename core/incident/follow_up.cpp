#include "core/incident/follow_up.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/path.h"
#include "core/model/row_snapshot.h"
#include "core/model/rules/rules.h"
#include "core/repair/header.h"
#include "core/repair/history.h"
#include "core/repair/planning.h"
#include "core/store/read_in_parts.h"

namespace ledgerdesk {

namespace {

/// A lock that is free is owed nothing.
bool followsUp(const Ledger& ledger)
{
    return ledger.definition.holds == Holds::Runs && !ledger.mapping.idleLock;
}

/// Those that are the last word on their keys, without snapshots.
Result<AuditEntries> lastReleases(Reader& store, std::optional<Instant> since)
{
    AuditEntries releases;
    QSet<QString> met;
    TRY(eachAuditEntry(store,
                       {.withSnapshots = false,
                        .since = since,
                        .actions = {Action::Release, Action::MarkDone, Action::MarkFailed, Action::Close}},
                       [&](const AuditEntries& entries) {
                           for (const AuditEntry& entry : entries) {
                               if (!entry.undoneBy.isEmpty() || met.contains(entry.key))
                                   continue;
                               met << entry.key;
                               if (entry.repair.action == Action::Release)
                                   releases << entry;
                           }
                           return Result<>();
                       }));
    return releases;
}

Result<QSet<QString>> doneAmong(Reader& store, const AuditEntries& releases)
{
    constexpr qsizetype atOnce = 20'000;
    QSet<QString> done;
    for (qsizetype first = 0; first < releases.size() && !store.ledger().mapping.states.isEmpty(); first += atOnce)
        TRY(store.page(
            {.filter = {.states = {State::Done}, .keys = listOf(releases.mid(first, atOnce), &AuditEntry::bareKey)},
             .limit = std::numeric_limits<int>::max(),
             .withDuplicates = false,
             .take = [&](const Run& run) { done << run.key(); }}));
    return done;
}

void addIfOwed(Incident& incident, const Ledger& ledger, const HistoryEntry& item, Instant now)
{
    const AuditEntry& entry = item.entry;
    // Those that are done after all are taken out by the caller.
    const bool mayBeOwed =
        isOwed(item.sinceThen) || item.sinceThen == SinceThen::LateWorker || item.sinceThen == SinceThen::Changed;
    if (!mayBeOwed || item.mayBeForgotten || !entry.repair.isFollowedUp)
        return;
    incident.owed << OwedKey{refOf(ledger, entry.subject()), entry.workflow, item.sinceThen,
                             amountIn(ledger, rowOf(ledger, entry.subject())),
                             item.sinceThen != SinceThen::ClaimedAgain &&
                                 now - entry.at > ledger.thresholds.of(entry.workflow).value()};
}

Result<> addWhatFollowed(Reader& store, Incident& incident, const QSet<QString>& released)
{
    AuditEntries releases = incident.owed.isEmpty() ? AuditEntries() : TRY(lastReleases(store, incident.at));
    releases.removeIf([&](const AuditEntry& entry) { return entry.repair.id != incident.repair.id; });
    const QSet<QString> done = TRY(doneAmong(store, releases));
    const QSet<QString> own = setOf(releases, &AuditEntry::key) - done;
    incident.owed.removeIf([&](const OwedKey& key) { return !own.contains(key.key()); });
    QSet<QString> delivered;
    TRY(eachAuditEntry(
        store,
        {.withSnapshots = false, .since = incident.at, .actions = {Action::Deliver, Action::Delivered, Action::Close}},
        [&](const AuditEntries& entries) {
            for (const AuditEntry& entry : entries) {
                if (!released.contains(entry.key))
                    continue;
                if (entry.repair.action == Action::Delivered)
                    delivered << entry.key;
                auto known = std::ranges::find(incident.followUps, entry.repair.id,
                                               [](const FollowUp& other) { return other.repair.id; });
                if (known == incident.followUps.end())
                    known = incident.followUps.insert(incident.followUps.begin(), FollowUp());
                *known = {entry.repair, entry.at, known->keys + (entry.repair.action == Action::Deliver ? 0 : 1)};
            }
            return Result<>();
        }));
    incident.delivered = delivered.size();
    return {};
}

} // namespace

Result<QList<Incident>> readOpenIncidents(Reader& store)
{
    QList<Incident> incidents;
    if (!followsUp(store.ledger()))
        return incidents;
    AuditEntries releases = TRY(lastReleases(store, {}));
    releases.removeIf([](const AuditEntry& entry) { return !entry.repair.isFollowedUp; });
    // Most have run long ago, which their rows show without the audit's copies.
    const QSet<QString> done = TRY(doneAmong(store, releases));
    releases.removeIf([&](const AuditEntry& entry) { return done.contains(entry.key); });
    QHash<QString, QSet<qint64>> unread;
    for (const AuditEntry& entry : std::as_const(releases)) {
        if (!unread.contains(entry.repair.id))
            incidents << Incident{entry.repair, entry.at};
        unread[entry.repair.id] << entry.number;
    }
    // The entries and rows of many small repairs are looked up together.
    AuditEntries waiting;
    qint64 characters = 0;
    const auto lookUp = [&]() -> Result<> {
        const Instant now = TRY(store.recentClock());
        characters = 0;
        for (const HistoryEntry& item : TRY(withSinceThen(store, std::exchange(waiting, {})))) {
            const auto idOf = [](const Incident& incident) { return incident.repair.id; };
            addIfOwed(*std::ranges::find(incidents, item.entry.repair.id, idOf), store.ledger(), item, now);
        }
        return {};
    };
    const auto take = [&](const AuditEntries& entries) {
        for (const AuditEntry& entry : entries) {
            if (unread[entry.repair.id].remove(entry.number)) {
                waiting << entry;
                characters += entry.size;
            }
        }
        return characters < charactersAtOnce / 4 ? Result<>() : lookUp();
    };
    constexpr qsizetype atOnce = 5000;
    for (qsizetype first = 0; first < releases.size(); first += atOnce)
        TRY(eachAuditEntry(
            store, {.keys = listOf(releases.mid(first, atOnce), &AuditEntry::bareKey), .actions = {Action::Release}},
            take));
    if (!waiting.isEmpty())
        TRY(lookUp());
    incidents.removeIf([](const Incident& incident) { return incident.owed.isEmpty(); });
    return incidents;
}

Result<Incident> readIncident(Reader& store, const QString& repair)
{
    const Ledger& ledger = store.ledger();
    const Instant now = TRY(store.now());
    Incident incident;
    QMap<SinceThen, qint64> ofOthers;
    QSet<QString> released;
    TRY(eachAuditEntry(store, {.repair = repair}, [&](const AuditEntries& entries) -> Result<> {
        for (const HistoryEntry& item : TRY(withSinceThen(store, entries))) {
            const AuditEntry& entry = item.entry;
            const bool releases = entry.repair.action == Action::Release;
            if (released.isEmpty() || releases)
                incident.repair = entry.repair;
            incident.at = entry.at;
            incident.piles[entry.repair.action].add(ledger.definition.holds == Holds::Runs
                                                        ? amountIn(ledger, rowOf(ledger, entry.subject()))
                                                        : std::nullopt);
            ++(releases ? incident.since : ofOthers)[item.sinceThen];
            if (entry.subject().contains(verdictMember))
                ++incident.verdicts[entry.subject().value(verdictMember).text];
            if (releases && followsUp(ledger)) {
                released << entry.key;
                addIfOwed(incident, ledger, item, now);
            }
        }
        return {};
    }));
    if (incident.piles.isEmpty() || repair.isEmpty())
        return fail(tr("%1 has no repair \"%2\" in its audit.").arg(ledger.title(), repair));
    if (incident.since.isEmpty())
        incident.since = ofOthers;
    if (!released.isEmpty())
        TRY(addWhatFollowed(store, incident, released));
    return incident;
}

Result<Plan> planClosing(Store& store, const CloseKeys& request)
{
    TRY(checkAnswers(store.ledger(), Action::Close));
    Plan plan{.actions = {Action::Close},
              .madeAt = TRY(store.now()),
              .notes = {tr("No row changes. The keys stay free, so a later delivery of one would still run.")}};
    const QSet<QString> named = setOf(request.keys);
    QSet<QString> missing = named;
    for (const OwedKey& key : TRY(readIncident(store, request.repair)).owed) {
        if (!named.isEmpty() && !named.contains(key.key()) && !named.contains(key.run.keyCells.last().text))
            continue;
        missing -= {key.key(), key.run.keyCells.last().text};
        plan.steps << Step{.action = Action::Close,
                           .run = key.run,
                           .workflow = key.workflow,
                           .remark = labelOf(key.sinceThen).toLower(),
                           .amount = key.amount};
    }
    for (const QString& key : std::as_const(missing)) {
        plan.steps << stepForMissing(Action::Close, key);
        plan.steps.last().verdict.reason = Reason::NotOwed;
    }
    return plan;
}

Result<RepairResult> closeKeys(Store& store, const Plan& plan, const QString& reason)
{
    TRY(checkAnswers(store.ledger(), Action::Close));
    RepairHeader header = TRY(newHeader(reason));
    header.action = Action::Close;
    RepairResult result = plan.resultBeforeApplying(header.id);
    AuditEntries entries;
    for (const auto& [step, outcome] : std::views::zip(plan.steps, result.outcomes)) {
        if (!plan.changes(step))
            continue;
        entries << AuditEntry{.repair = header,
                              .number = entries.size() + 1,
                              .key = step.key(),
                              .bareKey = step.run.keyCells.last().text,
                              .workflow = step.workflow};
        outcome = {Outcome::Kind::Changed};
    }
    if (!entries.isEmpty())
        TRY(store.record(entries));
    return result;
}

} // namespace ledgerdesk
