#include "core/base/text.h"
#include "core/health/checks.h"

namespace ledgerdesk {

namespace {

Findings findFutureTimes(const CheckContext& context)
{
    const Summary& summary = context.summary;
    const Instant limit = summary.now + 5min;
    Runs ahead = context.recent;
    ahead.removeIf([&](const Run& run) { return run.signs.lastSign <= limit && run.firstSeen <= limit; });
    QStringList lines = textsOf(ahead, [&](const Run& run) {
        return tr("%1: %2 ahead").arg(run.key(), formatAge(*std::max(run.signs.lastSign, run.firstSeen) - summary.now));
    });
    const qint64 anywhere = summary.rows(summary.widened({.since = limit + summary.grain}));
    if (lines.isEmpty() && anywhere == 0)
        return {};
    if (lines.isEmpty())
        lines << tr("First seen in the future: %1").arg(countedRuns(anywhere));
    const Ledger& ledger = context.ledger();
    return {{.id = "future-times",
             .message = tr("Some times lie in the future of the database's clock."),
             .evidence = lines,
             .why = tr("Then every age is wrong: a dead claim looks live for that long, and an error the other way "
                       "would make a live one look stuck."),
             .fix = ledger.mapping.hasNaiveTimes()
                        ? tr("The times have no zone and are read as %1. Give the zone in which the workers write them "
                             "(--stored-zone, or Mapping).")
                              .arg(ledger.naiveZone.name())
                        : tr("Check the workers' clocks, and that none writes local time marked as UTC. Best of all, "
                             "let the database fill in its own time."),
             .runs = ahead.isEmpty() ? Filter{.since = limit}
                                     : Filter{.keys = textsOf(ahead, [](const Run& run) { return run.key(); })}}};
}

Findings findLowThreshold(const Thresholds& thresholds)
{
    const Threshold threshold = thresholds.longest();
    if (!threshold.isBelowHealthy())
        return {};
    QStringList workflows = thresholds.healthy.keys();
    workflows.removeIf([&](const QString& name) { return name.isEmpty() || !thresholds.of(name).isBelowHealthy(); });
    workflows.sort();
    QStringList lines = textsOf(workflows, [&](const QString& name) {
        return tr("%1: one done run in a hundred took %2 or more").arg(name, formatAge(thresholds.healthy[name]));
    });
    if (lines.isEmpty())
        lines << tr("One done run in a hundred took %1 or more").arg(formatAge(*threshold.healthy));
    return {{.id = "low-threshold",
             .message = tr("The stuck threshold is below what healthy runs take."),
             .evidence = QStringList(tr("The threshold is %1").arg(formatAge(*threshold.set))) + lines,
             .why = tr("A run that is only slow is called stuck. Releasing it does its work twice."),
             .fix = tr("Set stuck_after to %1, or leave it out.")
                        .arg(durationText(std::chrono::ceil<std::chrono::minutes>(threshold.automatic())))}};
}

/// From a run's start to the last write to it, for the middle one of those with duplicates or of those without.
std::optional<Duration> usualSpan(const Runs& runs, bool withDuplicates)
{
    QList<Duration> spans;
    for (const Run& run : runs) {
        if (run.state == State::Done && run.firstSeen && run.signs.lastSign && (run.duplicates > 0) == withDuplicates)
            spans << *run.signs.lastSign - std::max(*run.firstSeen, run.claimed.value_or(*run.firstSeen));
    }
    std::ranges::sort(spans);
    return spans.size() < 3 ? std::nullopt : std::optional(spans[spans.size() / 2]);
}

Findings findMovingClaimTime(const CheckContext& context)
{
    const Ledger& ledger = context.ledger();
    const Mapping& mapping = ledger.mapping;
    const QStringList moved = mapping.timeColumns(TimeRole::Updated) + mapping.timeColumns(TimeRole::LastSeen);
    if (mapping.duplicates.source != DuplicateSource::Counter || mapping.states.isEmpty() || moved.isEmpty())
        return {};
    QStringList lines;
    const bool hasStart = !(mapping.timeColumns(TimeRole::FirstSeen) + mapping.timeColumns(TimeRole::Claimed) +
                            mapping.timeColumns(TimeRole::Lease))
                               .isEmpty();
    if (!hasStart && std::ranges::any_of(context.recent, [](const Run& run) { return run.duplicates > 0; }))
        lines << tr("%1 is the only time, and each duplicate writes to the row").arg(moved.first());
    if (hasStart && !mapping.timeColumns(TimeRole::Updated).isEmpty()) {
        const auto with = usualSpan(context.recent, true);
        const auto without = usualSpan(context.recent, false);
        if (with && without && *with > *without * 10 + 10s)
            lines << tr("Done runs with duplicates were last written %1 after their claim, and the others after %2")
                         .arg(formatAge(*with), formatAge(*without));
        // Where claims can be retaken or renewed, that would explain a late write just as well.
        const bool renewable =
            !(mapping.timeColumns(TimeRole::Heartbeat) + mapping.timeColumns(TimeRole::Lease)).isEmpty() ||
            mapping.fields.contains(Field::Attempts);
        for (const Run& run : renewable ? Runs() : context.recent) {
            const std::optional<Instant> start = std::max(run.firstSeen, run.claimed);
            if (run.state == State::Pending && run.duplicates > 0 && start &&
                run.signs.lastSign > *start + ledger.thresholds.of(run.workflow).value())
                lines << tr("%1: claimed %2 ago, yet written %3 ago, with %4 duplicates")
                             .arg(run.key(), formatAge(context.summary.now - *start),
                                  formatAge(context.summary.now - *run.signs.lastSign), formatCount(*run.duplicates));
        }
    }
    if (lines.isEmpty())
        return {};
    return {{.id = "moving-claim-time",
             .message = tr("Duplicates seem to move the time by which a claim's age is judged."),
             .evidence = lines,
             .why = tr("As long as the sender keeps retrying, a dead claim looks fresh and is never called stuck."),
             .fix = hasStart ? tr("Have a duplicate change only the counter. If a claim is never retaken in place, you "
                                  "can instead map %1 as \"when last delivered\".")
                                   .arg(moved.first())
                             : tr("Add a column for the time of the claim, which duplicates leave alone.")}};
}

} // namespace

Result<Findings> checkTimes(const CheckContext& context)
{
    return findFutureTimes(context) + findLowThreshold(context.summary.thresholds) + findMovingClaimTime(context);
}

} // namespace ledgerdesk
