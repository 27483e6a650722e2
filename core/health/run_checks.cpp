#include "core/base/text.h"
#include "core/discover/vocabulary.h"
#include "core/health/checks.h"
#include "core/ledger/mapping_edits.h"
#include "core/summary/count_ledger.h"
#include "core/summary/figures.h"
#include "core/summary/pager.h"

#include <map>

namespace ledgerdesk {

namespace {

Findings findStuckClaims(const Examination& examination)
{
    QStringList lines;
    qint64 stuck = 0;
    for (const WorkflowCounts& workflow : workflowsOf(examination.summary, {.stuck = true})) {
        stuck += workflow.counts.stuck;
        const QString count = tr("%1: %2 stuck").arg(workflow.label(), formatCount(workflow.counts.stuck));
        lines << (workflow.oldestClaim ? tr("%1, the oldest silent for %2")
                                             .arg(count, formatAge(examination.summary.now - *workflow.oldestClaim))
                                       : count);
    }
    if (stuck == 0)
        return {};
    return {
        {.problem = Problem::StuckClaims,
         .severity = Severity::Error,
         .message = counted(stuck, tr("%1 claim is stuck."), tr("%1 claims are stuck.")),
         .evidence = lines,
         .why = tr(
             "A stuck claim blocks its key: every new delivery is dropped as a duplicate, and the work is never done."),
         .fix =
             tr("For each, find out whether the work happened. Mark it done if it did, and release it if it did not."),
         .runs = Filter{.stuck = true}}};
}

Findings findStoppedWorkflows(const Examination& examination)
{
    const Summary& summary = examination.summary;
    // Ids tell the order of runs exactly. Without them, whole buckets must do.
    const bool byId = !examination.ledger().table.rangeColumn().isEmpty();
    QHash<QString, qint64> lastEnded;
    for (const auto& slice : summary.slices) {
        if (!byId && slice->byWorkflow)
            return {};
        summary.eachIn(*slice, slice->byWorkflow.value_or(slice->settled), {.states = {State::Done, State::Failed}},
                       [&](const Slice&, const Tally& tally) {
                           const QString& name = slice->workflows[tally.workflow];
                           lastEnded[name] = std::max(lastEnded.value(name, IdSpan().low),
                                                      byId ? tally.ids.high : millis(tally.bucket));
                       });
    }
    struct Stall {
        qint64 claims = 0;
        Instant since = Instant::max();
    };
    std::map<QString, Stall> stalls;
    summary.each({.stuck = true}, [&](const Slice& slice, const Tally& claim) {
        const QString& name = slice.workflows[claim.workflow];
        if (!lastEnded.contains(name) || (byId ? claim.ids.low : millis(claim.bucket)) > lastEnded[name])
            stalls[name] = {stalls[name].claims + claim.rows,
                            std::min(stalls[name].since, claim.lastSign.value_or(claim.stuckFrom))};
    });
    std::erase_if(stalls, [](const std::pair<const QString, Stall>& stall) {
        return stall.second.claims < 3;
    }); // One or two are a crash.
    if (stalls.empty())
        return {};
    const QStringList lines = textsOf(stalls, [&](const auto& stall) {
        return tr("%1: of the runs claimed since %2, none has ended and %3 are stuck")
            .arg(WorkflowCounts{stall.first}.label(), examination.zone.format(stall.second.since),
                 formatCount(stall.second.claims));
    });
    return {{.problem = Problem::WorkflowStopped,
             .severity = Severity::Error,
             .message = counted(lines.size(), tr("%1 workflow has stopped finishing its runs."),
                                tr("%1 workflows have stopped finishing their runs.")),
             .evidence = lines,
             .why = tr("This is no single crash: every new run will get stuck too, released ones included. If only the "
                       "step that marks runs done is broken, their work has happened."),
             .fix = tr("Look at what changed in the workflow at that time, and mend it before you release anything."),
             .runs = Filter{.stuck = true,
                            .workflow = stalls.size() == 1 ? std::optional(stalls.begin()->first) : std::nullopt}}};
}

/// Some events among the chances for them.
struct Share {
    qint64 events = 0;
    qint64 tries = 0;

    double rate() const { return static_cast<double>(events) / static_cast<double>(tries); }
};

Share shareOf(Problem problem, const Counts& counts)
{
    if (problem == Problem::FailureRate)
        return {counts.of(State::Failed), counts.of(State::Failed) + counts.of(State::Done)};
    return counts.duplicates ? Share{*counts.duplicates, *counts.duplicates + counts.coveredRuns} : Share();
}

Result<QMap<QString, Counts>> countsSince(const Examination& examination, std::optional<Instant> since)
{
    const Filter filter = examination.summary.widened({.since = since});
    const Summary summary = TRY(summaryFor(examination.store, examination.summary, filter));
    QMap<QString, Counts> counts;
    if (summary.source == DuplicateSource::IdGaps) // Which say nothing of any one workflow.
        counts[tr("All workflows")] = figuresOf(summary, filter, examination.zone).total;
    for (const WorkflowCounts& workflow : workflowsOf(summary, filter))
        counts[workflow.name] = workflow.counts;
    return counts;
}

Findings findFutureTimes(const Examination& examination)
{
    const Summary& summary = examination.summary;
    const Instant limit = summary.now + 5min;
    Runs ahead = examination.recent;
    ahead.removeIf([&](const Run& run) { return run.signs.lastSign <= limit && run.firstSeen <= limit; });
    QStringList lines = textsOf(ahead, [&](const Run& run) {
        return tr("%1: %2 ahead").arg(run.key(), formatAge(*std::max(run.signs.lastSign, run.firstSeen) - summary.now));
    });
    qint64 anywhere = 0;
    summary.each(summary.widened({.since = limit + summary.grain}),
                 [&](const Slice&, const Tally& tally) { anywhere += tally.rows; });
    if (lines.isEmpty() && anywhere == 0)
        return {};
    if (lines.isEmpty())
        lines << tr("First seen in the future: %1").arg(countedRuns(anywhere));
    const Ledger& ledger = examination.ledger();
    return {{.problem = Problem::FutureTimes,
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

Findings findLowThreshold(const Ledger& ledger)
{
    const Threshold& threshold = ledger.threshold;
    if (!threshold.isBelowHealthy())
        return {};
    return {{.problem = Problem::LowThreshold,
             .message = tr("The stuck threshold is below what healthy runs take."),
             .evidence = {tr("The threshold is %1").arg(formatAge(*threshold.set)),
                          tr("One done run in a hundred took %1 or more").arg(formatAge(*threshold.healthy))},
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

Findings findMovingClaimTime(const Examination& examination)
{
    const Ledger& ledger = examination.ledger();
    const Mapping& mapping = ledger.mapping;
    const QStringList moved = mapping.timeColumns(TimeRole::Updated) + mapping.timeColumns(TimeRole::LastSeen);
    if (mapping.duplicates.source != DuplicateSource::Counter || mapping.states.isEmpty() || moved.isEmpty())
        return {};
    QStringList lines;
    const bool hasStart = !(mapping.timeColumns(TimeRole::FirstSeen) + mapping.timeColumns(TimeRole::Claimed) +
                            mapping.timeColumns(TimeRole::Lease))
                               .isEmpty();
    if (!hasStart && std::ranges::any_of(examination.recent, [](const Run& run) { return run.duplicates > 0; }))
        lines << tr("%1 is the only time, and each duplicate writes to the row").arg(moved.first());
    if (hasStart && !mapping.timeColumns(TimeRole::Updated).isEmpty()) {
        const auto with = usualSpan(examination.recent, true);
        const auto without = usualSpan(examination.recent, false);
        if (with && without && *with > *without * 10 + 10s)
            lines << tr("Done runs with duplicates were last written %1 after their claim, and the others after %2")
                         .arg(formatAge(*with), formatAge(*without));
        // Where claims can be retaken or renewed, that would explain a late write just as well.
        const bool renewable =
            !(mapping.timeColumns(TimeRole::Heartbeat) + mapping.timeColumns(TimeRole::Lease)).isEmpty() ||
            mapping.fields.contains(Field::Attempts);
        for (const Run& run : renewable ? Runs() : examination.recent) {
            const std::optional<Instant> start = std::max(run.firstSeen, run.claimed);
            if (run.state == State::Pending && run.duplicates > 0 && start &&
                run.signs.lastSign > *start + ledger.threshold.value())
                lines << tr("%1: claimed %2 ago, yet written %3 ago, with %4 duplicates")
                             .arg(run.key(), formatAge(examination.summary.now - *start),
                                  formatAge(examination.summary.now - *run.signs.lastSign),
                                  formatCount(*run.duplicates));
        }
    }
    if (lines.isEmpty())
        return {};
    return {{.problem = Problem::MovingClaimTime,
             .message = tr("Duplicates seem to move the time by which a claim's age is judged."),
             .evidence = lines,
             .why = tr("As long as the sender keeps retrying, a dead claim looks fresh and is never called stuck."),
             .fix = hasStart ? tr("Have a duplicate change only the counter. If a claim is never retaken in place, you "
                                  "can instead map %1 as \"when last delivered\".")
                                   .arg(moved.first())
                             : tr("Add a column for the time of the claim, which duplicates leave alone.")}};
}

} // namespace

Result<Findings> checkClaims(const Examination& examination)
{
    return findStuckClaims(examination) + findStoppedWorkflows(examination);
}

Result<Findings> checkTimes(const Examination& examination)
{
    return findFutureTimes(examination) + findLowThreshold(examination.ledger()) + findMovingClaimTime(examination);
}

Result<Findings> checkRates(const Examination& examination)
{
    const Instant now = examination.summary.now;
    const QMap<QString, Counts> always = TRY(countsSince(examination, {}));
    const QMap<QString, Counts> day = TRY(countsSince(examination, now - 24h));
    const QMap<QString, Counts> hour = TRY(countsSince(examination, now - 1h));
    Findings findings;
    for (const Problem problem : {Problem::FailureRate, Problem::DuplicateRate}) {
        const bool failures = problem == Problem::FailureRate;
        Finding finding{.problem = problem,
                        .runs = Filter{.states = failures ? QList{State::Failed} : QList<State>(), .since = now - 24h}};
        for (const QString& name : day.keys()) {
            const Share all = shareOf(problem, always.value(name));
            const Share lately = shareOf(problem, day[name]);
            const Share normal{all.events - lately.events, all.tries - lately.tries};
            const Share justNow = shareOf(problem, hour.value(name));
            constexpr qint64 fewestForNormal = 50;
            if (normal.tries < fewestForNormal)
                continue;
            const bool allDay = isFarAbove(lately.events, lately.tries, normal.rate());
            if (!allDay && !isFarAbove(justNow.events, justNow.tries, normal.rate()))
                continue;
            const Share& high = allDay ? lately : justNow;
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

Result<Findings> checkStateWords(const Examination& examination)
{
    const Ledger& ledger = examination.ledger();
    const Filter other{.states = {State::Other}};
    const qint64 count = figuresOf(examination.summary, other, examination.zone).total.rows();
    if (count == 0)
        return Findings();
    // A word that the operator has mapped as other, or one such as "cancelled", is known.
    const auto isKnown = [&](const QString& word) {
        return suggests(word, Sense::AbandonedWord) ||
               (!ledger.proposedFrom && std::ranges::any_of(ledger.mapping.states, [&](const StateRule& rule) {
                   return rule.state == State::Other &&
                          (rule.test != Test::In || rule.values.contains(word.trimmed(), Qt::CaseInsensitive));
               }));
    };
    QStringList words = examination.summary.stateWords();
    words.removeIf([&](const QString& word) {
        return isKnown(word) || stateOfWord(ledger.mapping, word) != State::Other ||
               ledger.mapping.states.last().test == Test::Always;
    });
    QStringList lines = textsOf(words, [](const QString& word) { return '"' + word + '"'; });
    const Runs examples =
        TRY(readPage(examination.store, examination.summary, {.filter = other, .withDuplicates = false}));
    for (qsizetype index = 0; index < words.size(); ++index) {
        if (const auto example = std::ranges::find(examples, words[index], &Run::storedState);
            example != examples.end())
            lines[index] = tr("%1, as in %2").arg(lines[index], example->key());
    }
    if (const auto blank = std::ranges::find_if(examples, [](const Run& run) { return run.storedState.isNull(); });
        blank != examples.end() && !isKnown({}))
        lines << tr("No state at all, as in %1").arg(blank->key());
    if (lines.isEmpty())
        return Findings();
    return Findings{{.problem = Problem::UnknownStates,
                     .message = tr("Some runs have a state that is not pending, done or failed."),
                     .evidence = lines,
                     .why = tr("They are counted as other, %1 in all. If a word means claimed, its runs can be stuck "
                               "unseen; if it is a slip, workers may not know it either.")
                                .arg(formatCount(count)),
                     .fix = tr("Say what each word means, on the mapping's States page. A word that you map as other "
                               "is not reported again."),
                     .runs = other}};
}

} // namespace ledgerdesk
