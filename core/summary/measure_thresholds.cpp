#include "core/summary/measure_thresholds.h"

#include "core/base/lists.h"

namespace ledgerdesk {

namespace {

/// Done runs after which a workflow's older ones are left unread.
constexpr qint64 enoughRuns = 1000;

/// The newest rows, and then ten times as many at each step, so that a rare workflow costs few round trips.
Result<QList<IdSpan>> wideningSpans(Surveyor& store)
{
    constexpr qint64 firstRows = 20'000;
    const std::optional<IdLayout> layout = store.table() ? TRY(store.table()->idLayout(firstRows)) : std::nullopt;
    if (!layout || !layout->tailStart)
        return QList{IdSpan()};
    QList<IdSpan> spans{{*layout->tailStart + 1, IdSpan().high}};
    const auto top = static_cast<long double>(layout->all.high);
    long double width = (top - *layout->tailStart) * 10;
    while (top - width > layout->all.low) {
        spans << IdSpan{static_cast<qint64>(top - width), spans.last().low - 1};
        width *= 10;
    }
    return spans << IdSpan{IdSpan().low, spans.last().low - 1};
}

/// Where in the span the done runs of all other workflows lie.
QList<IdSpan> spansOfOthers(const Summary& whole, IdSpan span, const QSet<QString>& measured)
{
    QList<Tally> tallies;
    for (const auto& slice : whole.slices) {
        for (Tally tally : slice->byWorkflow.value_or(slice->settled)) {
            tally.ids = {std::max(tally.ids.low, span.low), std::min(tally.ids.high, span.high)};
            if (tally.state == State::Done && tally.ids.low <= tally.ids.high &&
                !measured.contains(slice->workflows[tally.workflow]))
                tallies << tally;
        }
    }
    return spansOf(tallies);
}

/// With no ids, the workflows that have done enough in the last week, which is far less to measure than all time.
Result<DurationsByWorkflow> measureBusyWorkflows(Surveyor& store, const Summary* whole)
{
    if (!store.table() || !store.ledger().table.rangeColumn().isEmpty() || !store.ledger().mapping.firstSeen())
        return DurationsByWorkflow();
    const Instant weekAgo = std::chrono::floor<std::chrono::days>(TRY(store.recentClock())) - 7 * 24h;
    qint64 done = 0;
    if (whole)
        whole->each({.states = {State::Done}}, [&](const Slice&, const Tally& tally) {
            done += tally.bucket + whole->grain > weekAgo ? tally.rows : 0;
        });
    if (whole && done < enoughRuns)
        return DurationsByWorkflow();
    DurationsByWorkflow took = TRY(store.durations({.ids = {IdSpan()}, .filter = {.since = weekAgo}}));
    took.removeIf([](const auto& entry) { return runsIn(entry.value()) < enoughRuns; });
    return took;
}

DurationsByWorkflow durationsOf(Surveyor& store, Runs runs)
{
    runs.removeIf([](const Run& run) { return !durationOf(run); });
    const QStringList slow = runs | std::views::filter([](const Run& run) { return durationOf(run) > quickRun; }) |
                             std::views::transform(&Run::bareKey) | std::ranges::to<QStringList>();
    // A run that waited for a repair did not take that long. A role that cannot read the audit errs on the long side.
    QSet<QString> repaired;
    if (!slow.isEmpty()) {
        const AuditQuery query{.keys = slow, .withSnapshots = false, .limit = recentRuns * 10};
        repaired = setOf(store.audit(query).value_or(AuditEntries()), &AuditEntry::bareKey);
    }
    DurationsByWorkflow took;
    for (const Run& run : std::as_const(runs)) {
        if (!repaired.contains(run.bareKey()))
            ++took[run.workflow][*durationOf(run)];
    }
    return took;
}

} // namespace

Thresholds thresholdsOfRecent(Surveyor& store, const Runs& recent)
{
    const Ledger& ledger = store.ledger();
    Thresholds thresholds{.set = ledger.definition.answers.stuckAfter};
    if (!ledger.mapping.recordsDurations())
        return thresholds;
    thresholds.complete = recent.size() < recentRuns;
    // In a large ledger these show a workflow that has lately slowed down, which takes more than two slow runs.
    thresholds.cover(durationsOf(store, recent), thresholds.complete ? 0 : 2);
    return thresholds;
}

Result<Thresholds> measureThresholds(Surveyor& store, const ThresholdQuery& query)
{
    const bool readsRecent = query.afresh && store.ledger().mapping.recordsDurations();
    Thresholds thresholds =
        readsRecent ? thresholdsOfRecent(store, TRY(store.recent(recentRuns))) : store.ledger().thresholds;
    if (!thresholds.complete) {
        DurationsByWorkflow took = TRY(measureBusyWorkflows(store, query.whole));
        QSet<QString> measured = setOf(took.keys());
        thresholds.complete = true;
        for (const IdSpan& span : TRY(wideningSpans(store))) {
            if (!store.ledger().mapping.fields.contains(Field::Workflow) && !measured.isEmpty())
                break;
            if (query.workflows && measured.contains(*query.workflows)) {
                thresholds.complete = false;
                break;
            }
            QList<IdSpan> ids = query.whole ? spansOfOthers(*query.whole, span, measured) : QList{span};
            if (ids.isEmpty())
                continue;
            if (query.whole && !query.whole->bounded)
                ids = {span};
            const DurationsByWorkflow more = TRY(store.durations({ids, measured.values()}));
            for (const auto& [workflow, durations] : more.asKeyValueRange()) {
                addUp(took[workflow], durations);
                if (runsIn(took[workflow]) >= enoughRuns)
                    measured << workflow;
            }
        }
        thresholds.cover(took);
    }
    store.useThresholds(thresholds);
    return thresholds;
}

Result<> measureThresholdsFor(Surveyor& store, const Filter& filter, bool afresh)
{
    if (!filter.admits(State::Pending) || (store.ledger().thresholds.complete && !afresh))
        return {};
    ThresholdQuery query{.afresh = afresh};
    if (filter.workflow) {
        query.workflows = {*filter.workflow};
    } else if (!filter.keys.isEmpty() && filter.keys.size() <= recentRuns) {
        const PageQuery claims{.filter = {.states = {State::Pending}, .keys = filter.keys},
                               .limit = recentRuns * 10,
                               .withDuplicates = false};
        query.workflows = setOf(TRY(store.page(claims)), &Run::workflow);
    }
    TRY(measureThresholds(store, query));
    return {};
}

} // namespace ledgerdesk
