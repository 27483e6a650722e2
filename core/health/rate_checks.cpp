#include "core/base/text.h"
#include "core/health/checks.h"
#include "core/summary/narrowing.h"

namespace ledgerdesk {

namespace {

/// Some events among the chances for them.
struct Share {
    qint64 events = 0;
    qint64 tries = 0;

    double rate() const { return static_cast<double>(events) / static_cast<double>(tries); }
};

Share shareOf(bool failures, const Counts& counts)
{
    if (failures)
        return {counts.of(State::Failed), counts.of(State::Failed) + counts.of(State::Done)};
    return counts.duplicates ? Share{*counts.duplicates, *counts.duplicates + counts.coveredRuns} : Share();
}

Result<QMap<QString, Counts>> countsSince(const CheckContext& context, std::optional<Instant> since)
{
    const Filter filter = context.summary.widened({.since = since});
    const Summary summary = TRY(summaryFor(context.store, context.summary, filter));
    QMap<QString, Counts> counts;
    if (summary.source == DuplicateSource::IdGaps) // Which say nothing of any one workflow.
        counts[tr("All workflows")] = figuresOf(summary, filter, context.zone).total;
    for (const WorkflowCounts& workflow : workflowsOf(summary, filter))
        counts[workflow.name] = workflow.counts;
    return counts;
}

} // namespace

Result<Findings> checkRates(const CheckContext& context)
{
    const Instant now = context.summary.now;
    const QMap<QString, Counts> always = TRY(countsSince(context, {}));
    const QMap<QString, Counts> day = TRY(countsSince(context, now - 24h));
    const QMap<QString, Counts> hour = TRY(countsSince(context, now - 1h));
    Findings findings;
    for (const bool failures : {true, false}) {
        Finding finding{.id = failures ? "failure-rate" : "duplicate-rate",
                        .runs = Filter{.states = failures ? QList{State::Failed} : QList<State>(), .since = now - 24h}};
        for (const QString& name : day.keys()) {
            const Share all = shareOf(failures, always.value(name));
            const Share lately = shareOf(failures, day[name]);
            const Share normal{all.events - lately.events, all.tries - lately.tries};
            const Share justNow = shareOf(failures, hour.value(name));
            constexpr qint64 fewestForNormal = 50;
            if (normal.tries < fewestForNormal)
                continue;
            const bool allDay = isFarAbove(lately.events, lately.tries, normal.rate());
            if (!allDay && !isFarAbove(justNow.events, justNow.tries, normal.rate()))
                continue;
            const Share& high = allDay ? lately : justNow;
            finding.size = finding.size.value_or(0) + high.events;
            finding.evidence << (allDay ? tr("%1: %2 in the last day (%3 of %4), against a normal %5")
                                        : tr("%1: %2 in the last hour or two (%3 of %4), against a normal %5"))
                                    .arg(WorkflowCounts{name}.label(), formatPercent(high.rate()),
                                         formatCount(high.events), formatCount(high.tries),
                                         formatPercent(normal.rate()));
        }
        if (finding.evidence.isEmpty())
            continue;
        finding.message = failures ? tr("Runs are failing far more often than is normal for their workflow.")
                                   : tr("Duplicates are arriving far more often than is normal for their workflow.");
        if (!failures) {
            finding.evidence << tr("Duplicates are timed %1.").arg(labelOf(context.ledger().duplicateTiming()));
            if (context.ledger().arrival) // Their keys may be much older.
                finding.runs.reset();
        }
        finding.why = failures
                          ? tr("Something that the workflow depends on has changed, and its work is not getting done.")
                          : tr("The sender is retrying, usually because it is answered late or with an error. Any step "
                               "before the claim runs each time.");
        finding.fix =
            failures ? tr("Look at the commonest errors of the last day, in the overview.")
                     : tr("Look at the sender's delivery log, and answer each delivery as soon as its key is claimed.");
        findings << finding;
    }
    return findings;
}

} // namespace ledgerdesk
