#include "core/incident/sendable.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/row_snapshot.h"
#include "core/model/rules/rules.h"
#include "core/model/stored_time.h"
#include "core/repair/history.h"
#include "core/repair/planning.h"
#include "core/store/read_in_parts.h"
#include "core/summary/measure_thresholds.h"

#include <QUrl>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

/// What the audit has of one key, which it meets newest first.
struct KeyHistory {
    std::optional<AuditEntry> release;  ///< The last.
    std::optional<AuditEntry> obstacle; ///< The last closing since, or attempt that may have arrived.
    QSet<std::pair<QString, qint64>> turnedDown;

    void meet(const AuditEntry& entry)
    {
        if (release)
            return;
        if (entry.repair.action == Action::Release)
            release = entry;
        else if (entry.repair.action == Action::NotDelivered)
            turnedDown << std::pair{entry.repair.id, entry.number - 1};
        else if (!obstacle && !turnedDown.contains({entry.repair.id, entry.number}))
            obstacle = entry;
    }
};

/// Its row number may have passed to another key.
Runs rowsOfKey(const RunRef& run, const CurrentRun& current)
{
    Runs rows = current.matches;
    rows.removeIf([&](const Run& row) { return row.keyCells != run.keyCells; });
    rows << current.siblings;
    rows.removeIf([](const Run& row) { return row.state == State::Duplicate && !row.wasDone; });
    return rows;
}

QString markOf(const Ledger& ledger, const Runs& rows)
{
    const Versions versions(ledger, Action::Release);
    QStringList marks = textsOf(rows, [&](const Run& run) {
        const Version version = versions.of(run.row);
        return QByteArray(version.data(), version.size()).toHex();
    });
    marks.sort();
    return marks.join(' ');
}

Sendable sendableOf(Ledger ledger, const RunRef& run, const CurrentRun& current, const KeyHistory& history,
                    const SendableQuery& query, Instant now)
{
    const Runs rows = rowsOfKey(run, current);
    const AuditEntry release = history.release.value_or(AuditEntry());
    if (!ledger.definition.answers.releaseBy)
        ledger.definition.answers.releaseBy = release.repair.releaseBy;
    const Row kept = release.before ? rowOf(ledger, *release.before) : Row();
    const Row row = rows.isEmpty() ? kept : rows.first().row;
    const bool wasReleased = release.after && !rows.isEmpty() &&
                             Versions(ledger, Action::Release).of(rowOf(ledger, *release.after)) ==
                                 Versions(ledger, Action::Release).of(row);
    // A release may have cleared the payload.
    const std::optional<QString> payload = valueAt(ledger, row, query.body, Secrets::Revealed).or_else([&] {
        return valueAt(ledger, kept, query.body, Secrets::Revealed);
    });
    Sendable found{{.action = Action::Deliver,
                    .run = run,
                    .workflow = rows.isEmpty() ? release.workflow : rows.first().workflow,
                    .verdict = judgeDelivery(ledger, rows, wasReleased, now),
                    .amount = amountIn(ledger, row)},
                   payload.value_or(QString()),
                   markOf(ledger, rows)};
    const QString key = run.keyCells.last().text;
    const auto verdict = [&]() -> Verdict {
        if (!found.step.verdict.permits(false))
            return found.step.verdict;
        if (history.obstacle && query.again < history.obstacle->at)
            return {Permission::Refused, Reason::AlreadySent,
                    history.obstacle->repair.action == Action::Close ? tr("It was closed.")
                                                                     : tr("It has been sent already.")};
        if (found.payload.isEmpty())
            return {Permission::Refused, Reason::CannotBeSent, tr("It has no payload there.")};
        if (key.isEmpty() || key != key.trimmed() || printable(key) != key)
            return {Permission::Refused, Reason::CannotBeSent, tr("No header can carry its key as it is.")};
        return {};
    };
    found.step.verdict = verdict();
    return found;
}

/// Oldest first, as they first came. `untraceable` gets the keys that have had time to run, and be forgotten.
Result<QList<RunRef>> runsFor(Store& store, const DeliverRuns& request, Instant now, QSet<Row>& untraceable)
{
    QList<RunRef> runs;
    QSet<Row> keys;
    const auto add = [&](const RunRef& run) {
        if (!keys.contains(run.keyCells))
            runs << run;
        keys << run.keyCells;
    };
    TRY(measureThresholdsFor(store, {.stuck = true, .workflow = request.filter.workflow}));
    if (request.repair.isEmpty())
        TRY(store.page({.filter = request.filter,
                        .limit = mostRunsInPlan + 1,
                        .withDuplicates = false,
                        .afresh = true,
                        .take = [&](const Run& run) { add(refOf(run)); }}));
    QList<std::pair<std::optional<Instant>, RunRef>> released;
    const Ledger& ledger = store.ledger();
    const auto take = [&](const AuditEntries& entries) -> Result<> {
        for (const auto& [entry, sinceThen, mayBeForgotten] : TRY(withSinceThen(store, entries))) {
            const TimeColumn* time = ledger.mapping.firstSeen();
            if (mayBeForgotten && now - entry.at > Threshold().value())
                untraceable << refOf(ledger, entry.subject()).keyCells;
            // What has run, or need not, is no part of the delivery.
            const bool isOver = QList{SinceThen::Done, SinceThen::Undone, SinceThen::Gone}.contains(sinceThen) ||
                                (sinceThen == SinceThen::Closed && request.filter.keys.isEmpty());
            if (!isOver && entry.before && request.filter.workflow.value_or(entry.workflow) == entry.workflow)
                released.emplace_back(time ? readTime(entry.before->value(time->column), time->format, ledger.naiveZone)
                                           : std::nullopt,
                                      refOf(ledger, entry.subject()));
        }
        return {};
    };
    if (!request.repair.isEmpty() &&
        TRY(store.audit({.repair = request.repair, .withSnapshots = false, .limit = 1})).isEmpty())
        return fail(tr("%1 has no repair \"%2\" in its audit.").arg(ledger.title(), request.repair));
    if (!request.repair.isEmpty() ||
        (!request.filter.keys.isEmpty() && request.filter == Filter{.keys = request.filter.keys}))
        TRY(eachAuditEntry(store, {.repair = request.repair, .keys = request.filter.keys, .actions = {Action::Release}},
                           take));
    std::ranges::stable_sort(released, std::greater(), [](const auto& item) { return item.first; });
    std::ranges::for_each(released | std::views::values, add);
    if (runs.size() > mostRunsInPlan)
        return fail(tooManyForAPlan());
    std::ranges::reverse(runs);
    return runs;
}

} // namespace

Result<std::pair<Runs, QString>> readRowsOfKey(Reader& store, const RunRef& run)
{
    const Runs rows = rowsOfKey(run, TRY(store.currentRuns({run}, {})).first());
    return std::pair{rows, markOf(store.ledger(), rows)};
}

Result<QList<Sendable>> readSendable(Reader& store, const QList<RunRef>& runs, const SendableQuery& query)
{
    QHash<QString, KeyHistory> histories;
    AuditQuery audit = historyOf(runs);
    audit.withSnapshots = true;
    audit.actions = {Action::Release, Action::Deliver, Action::NotDelivered, Action::Close};
    TRY(eachAuditEntry(store, audit, [&](const AuditEntries& entries) {
        for (const AuditEntry& entry : entries) {
            if (entry.repair.id != query.ownDelivery && entry.undoneBy.isEmpty())
                histories[entry.key].meet(entry);
        }
        return Result<>();
    }));
    // The rows come last, so that they are as fresh as can be.
    const Instant now = TRY(store.recentClock());
    QList<Sendable> found(runs.size());
    TRY(eachCurrentRun(store, runs, Purpose::Look, [&](const QList<qsizetype>& places, const QList<CurrentRun>& rows) {
        for (const auto& [place, current] : std::views::zip(places, rows))
            found[place] =
                sendableOf(store.ledger(), runs[place], current, histories[joinKey(runs[place].keyCells)], query, now);
        return Result<>();
    }));
    return found;
}

Result<Plan> planDelivery(Store& store, const DeliverRuns& request)
{
    const Ledger& ledger = store.ledger();
    TRY(checkDestination(request.destination, ledger.definition.address));
    TRY(checkAnswers(ledger, Action::Deliver));
    if (!ledger.definition.answers.releaseBy && request.repair.isEmpty() && request.filter.keys.isEmpty())
        return fail(Kind::Unanswered,
                    tr("ledgerdesk must first know what frees a key in this ledger, since only free keys are sent."));
    TRY(checkAmount(ledger));
    const Path body = TRY(pathIn(ledger, request.destination.body));
    Plan plan{.actions = {Action::Deliver},
              .madeAt = TRY(store.now()),
              .destination = request.destination,
              .sendsAgain = request.again};
    const SendableQuery query{body, request.again ? std::optional(plan.madeAt) : std::nullopt};
    QSet<Row> untraceable;
    const QList<RunRef> runs = TRY(runsFor(store, request, plan.madeAt, untraceable));
    constexpr qsizetype atOnce = 1000;
    for (qsizetype first = 0; first < runs.size(); first += atOnce)
        plan.steps << listOf(TRY(readSendable(store, runs.mid(first, atOnce), query)), &Sendable::step);
    QSet<QString> workflows;
    for (Step& step : plan.steps) {
        if (plan.changes(step) && untraceable.contains(step.run.keyCells) && !request.again)
            step.verdict = {Permission::Refused, Reason::AlreadySent,
                            tr("This ledger would by now have forgotten a run since its release.")};
        if (plan.changes(step))
            workflows << step.workflow;
    }
    if (const QString& via = ledger.definition.address.ssh;
        !via.isEmpty() && QUrl(request.destination.url).scheme() == "http")
        plan.notes << tr("They go through the tunnel, and so to that URL as %1 reaches it.").arg(via);
    if (workflows.size() > 1)
        plan.notes << tr("These are runs of several workflows, and all go to this one URL: %1. Each has a trial run of "
                         "its own.")
                          .arg(printable(listed(workflows.values())));
    if (ledger.mapping.retakenAfter && request.repair.isEmpty())
        plan.notes << tr(
            "The ledger cannot show whether the work of a stuck claim already happened. If it did, this repeats it.");
    const QSet<QString> met = setOf(plan.steps, [](const Step& step) { return step.key(); }) +
                              setOf(runs, [](const RunRef& run) { return run.keyCells.last().text; });
    for (const QString& key : setOf(request.filter.keys) - met)
        plan.steps << stepForMissing(Action::Deliver, key);
    plan.notes
        << tr("One goes first. The rest follow, at most %1 a second, once the ledger shows that very key claimed.")
               .arg(request.destination.rate)
        << tr("Each is sent only if its key is free at that moment, and is recorded in the audit before it goes.");
    if (plan.changeCount() > 0 && !TRY(store.hasRun({.states = {State::Done}})))
        plan.notes << tr("This ledger has no done runs. If it forgets them, a key that looks free may have run since.");
    return plan;
}

} // namespace ledgerdesk
