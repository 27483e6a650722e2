#include "core/summary/measure_thresholds.h"

#include "core/base/lists.h"
#include "core/store/store.h"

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
    const Filter done{.states = {State::Done},
                      .since = std::chrono::floor<std::chrono::days>(TRY(store.recentClock())) - lastWeek};
    if (whole && whole->rows(whole->widened(done)) < enoughRuns)
        return DurationsByWorkflow();
    DurationsByWorkflow took = TRY(store.durations({.ids = {IdSpan()},
                                                    .filter = {.since = done.since},
                                                    .places = whole ? whole->placesHolding(done) : std::nullopt}));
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

Result<> ThresholdMeter::begin(Surveyor& store, const Summary* whole)
{
    if (m_left)
        return {};
    m_took = TRY(measureBusyWorkflows(store, whole));
    m_measured = setOf(m_took.keys());
    m_left = TRY(wideningSpans(store));
    return {};
}

Result<> ThresholdMeter::measureNextSpan(Surveyor& store, const Summary* whole)
{
    const IdSpan span = m_left->first();
    const bool isAll = !store.ledger().mapping.fields.contains(Field::Workflow) && !m_measured.isEmpty();
    const QList<IdSpan> others = whole ? spansOfOthers(*whole, span, m_measured) : QList{span};
    if (!isAll && !others.isEmpty()) {
        const DurationsByWorkflow more =
            TRY(store.durations({whole && whole->bounded ? others : QList{span}, m_measured.values()}));
        for (const auto& [workflow, durations] : more.asKeyValueRange()) {
            addUp(m_took[workflow], durations);
            if (runsIn(m_took[workflow]) >= enoughRuns)
                m_measured << workflow;
        }
    }
    m_left->removeFirst();
    return {};
}

Result<> ThresholdMeter::measure(Surveyor& store, const std::optional<QSet<QString>>& workflows, const Summary* whole)
{
    if (!m_known.complete) {
        TRY(begin(store, whole));
        while (!m_left->isEmpty() && !(workflows && isRightFor(*workflows)))
            TRY(measureNextSpan(store, whole));
        m_known = m_start;
        m_known.cover(m_took);
        m_known.complete = m_left->isEmpty();
    }
    store.useThresholds(m_known);
    return {};
}

Result<> ThresholdMeter::measureNewest(Surveyor& store)
{
    TRY(begin(store, nullptr));
    constexpr int narrowSpans = 2;
    for (int span = 0; span < narrowSpans && m_left->size() > 1; ++span)
        TRY(measureNextSpan(store, nullptr));
    return {};
}

std::jthread measureBesideCount(Surveyor& store, ThresholdMeter& meter, qsizetype slices)
{
    const Ledger& ledger = store.ledger();
    const bool takesAScan = store.table() && ledger.table.rangeColumn().isEmpty() && !ledger.table.hasPlaces;
    if (ledger.thresholds.complete || !ledger.readersOverlap || (slices <= 2 && !takesAScan))
        return {};
    return std::jthread([&meter, ledger, opener = store.opener()](const std::stop_token& abandoned) mutable {
        std::stop_source either;
        const auto passOn = [&] { either.request_stop(); };
        const std::stop_callback whenAbandoned(abandoned, passOn);
        const std::stop_callback whenStopped(std::exchange(opener.stop, either.get_token()), passOn);
        (void)meter.measureNewest(*openStore(ledger, opener));
    });
}

Result<> measureThresholds(Surveyor& store, const std::optional<QSet<QString>>& workflows, bool afresh)
{
    const bool readsRecent = afresh && store.ledger().mapping.recordsDurations();
    const Thresholds known =
        readsRecent ? thresholdsOfRecent(store, TRY(store.recent(recentRuns))) : store.ledger().thresholds;
    return ThresholdMeter(known).measure(store, workflows);
}

Result<> measureThresholdsFor(Surveyor& store, const Filter& filter, bool afresh)
{
    if (!filter.admits(State::Pending) || (store.ledger().thresholds.complete && !afresh))
        return {};
    std::optional<QSet<QString>> workflows;
    if (filter.workflow) {
        workflows = {*filter.workflow};
    } else if (!filter.keys.isEmpty() && filter.keys.size() <= recentRuns) {
        const PageQuery claims{.filter = {.states = {State::Pending}, .keys = filter.keys},
                               .limit = recentRuns * 10,
                               .withDuplicates = false};
        workflows = setOf(TRY(store.page(claims)), &Run::workflow);
    }
    return measureThresholds(store, workflows, afresh);
}

} // namespace ledgerdesk
