#include "core/model/figures.h"

#include "core/base/text.h"

#include <cmath>
#include <map>
#include <numeric>

namespace ledgerdesk {

namespace {

/// Tallies added up, before their source says what they mean.
struct Sum {
    Counts counts;
    qint64 duplicates = 0;
    qint64 logged = 0;
    qint64 loggedRows = 0;
    IdSpan ids{IdSpan().high, IdSpan().low};
    std::optional<Instant> oldestClaim;

    void addRows(const Tally& tally, Instant now)
    {
        counts.byState.at(static_cast<size_t>(tally.state)) += tally.rows;
        counts.stuck += tally.state == State::Pending && now > tally.stuckFrom ? tally.rows : 0;
        duplicates += tally.duplicates;
        if (tally.state == State::Pending && tally.lastSign)
            oldestClaim = std::min(oldestClaim.value_or(Instant::max()), *tally.lastSign);
        ids = ids.with(tally.ids);
    }

    void addLogged(const Tally& tally)
    {
        logged += tally.duplicates;
        loggedRows += tally.rows;
    }

    /// `apart` if the duplicates were counted apart from the rows.
    Counts finish(DuplicateSource source, bool apart) const
    {
        const qint64 repeats = apart ? logged : duplicates;
        Counts done = counts;
        done.runs = done.rows() - done.of(State::Duplicate) - (source == DuplicateSource::RepeatedRows ? repeats : 0);
        done.coveredRuns = source == DuplicateSource::Trigger ? loggedRows : done.runs;
        if (source != DuplicateSource::None && (source != DuplicateSource::Trigger || loggedRows + logged > 0))
            done.duplicates = source == DuplicateSource::DuplicateState ? done.of(State::Duplicate) : repeats;
        return done;
    }
};

/// Some sources say nothing about a part of the ledger.
DuplicateSource sourceUnder(const Summary& summary, const Filter& filter)
{
    const bool byState = filter.judgesClaims() || !filter.states.isEmpty();
    const bool unknown =
        (summary.source == DuplicateSource::DuplicateState && byState) ||
        (summary.source == DuplicateSource::IdGaps && (byState || filter.workflow || filter.looksAtText())) ||
        (summary.logged && filter.judgesClaims()) ||
        (!summary.isComplete() && summary.source != DuplicateSource::Counter &&
         summary.source != DuplicateSource::DuplicateState);
    return unknown ? DuplicateSource::None : summary.source;
}

/// Those of stuck claims can only be told from their rows.
QList<const Slice*> duplicatesApart(const Summary& summary, const Filter& filter)
{
    return filter.judgesClaims() ? QList<const Slice*>() : summary.duplicateSlices();
}

/// Each id that no row has, and no repair deleted, was burnt by an insert that lost. Ids and times do not rise in
/// perfect step, so a bucket that comes out negative borrows from the next; the total is exact either way.
void countGaps(std::map<Instant, Sum>& buckets, Sum& total, const QList<qint64>& deleted)
{
    if (total.counts.rows() == 0)
        return;
    const auto deletedIn = [&](qint64 after, qint64 through) {
        return std::ranges::upper_bound(deleted, through) - std::ranges::upper_bound(deleted, after);
    };
    qint64 reached = total.ids.low - 1;
    total.duplicates =
        std::max<qint64>(total.ids.high - reached - total.counts.rows() - deletedIn(reached, total.ids.high), 0);
    qint64 owed = 0;
    for (auto& [start, sum] : buckets) {
        const qint64 high = std::max(reached, sum.ids.high);
        owed += high - reached - sum.counts.rows() - deletedIn(reached, high);
        sum.duplicates = std::max<qint64>(owed, 0);
        owed -= sum.duplicates;
        reached = high;
    }
}

BucketUnit unitFor(const Summary& summary, const Filter& filter)
{
    Instant first = summary.now;
    Instant last = summary.now;
    summary.each(filter, [&](const Slice&, const Tally& tally) {
        if (tally.bucket != undated) {
            first = std::min(first, tally.bucket);
            last = std::max(last, tally.bucket);
        }
    });
    const Duration span = filter.until.value_or(last) - filter.since.value_or(first);
    using std::chrono::days;
    if (span <= days(8))
        return BucketUnit::Hour;
    if (span <= days(200))
        return BucketUnit::Day;
    if (span <= days(1200))
        return BucketUnit::Week;
    if (span <= days(6000))
        return BucketUnit::Month;
    return BucketUnit::Year;
}

} // namespace

qint64 Counts::rows() const
{
    return std::accumulate(byState.begin(), byState.end(), qint64{0});
}

std::optional<double> Counts::duplicateRate() const
{
    if (!duplicates)
        return std::nullopt;
    return *duplicates == 0 ? 0 : static_cast<double>(*duplicates) / static_cast<double>(coveredRuns + *duplicates);
}

std::optional<double> Counts::failureRate() const
{
    const qint64 ended = of(State::Done) + of(State::Failed);
    return ended == 0 ? std::nullopt
                      : std::optional(static_cast<double>(of(State::Failed)) / static_cast<double>(ended));
}

QString WorkflowCounts::label() const
{
    return name.isEmpty() ? tr("(no workflow)") : name;
}

bool isFarAbove(qint64 events, qint64 tries, double normalRate)
{
    const auto seen = static_cast<double>(events);
    const double expected = normalRate * static_cast<double>(tries);
    return events >= 20 && seen >= expected * 3 && seen >= expected + 0.02 * static_cast<double>(tries) &&
           seen >= expected + 5 * std::sqrt(expected);
}

Bucket bucketAround(Instant instant, BucketUnit unit, const Zone& zone)
{
    using namespace std::chrono;
    const WallTime wall = zone.toWall(instant);
    if (unit == BucketUnit::Hour) { // By instant, so that an hour which the clocks repeat stays two hours.
        const Instant start = instant - (wall - floor<hours>(wall));
        return {start, start + 1h};
    }
    local_days first = floor<days>(wall);
    local_days next = first + days(1);
    const year_month_day date(first);
    if (unit == BucketUnit::Week) {
        first -= weekday(first) - Monday;
        next = first + weeks(1);
    } else if (unit != BucketUnit::Day) {
        const year_month_day start = date.year() / (unit == BucketUnit::Month ? date.month() : January) / 1;
        first = local_days(start);
        next = local_days(start + months(unit == BucketUnit::Month ? 1 : 12));
    }
    return {zone.toEarliestInstant(first), zone.toEarliestInstant(next)};
}

Figures figuresOf(const Summary& summary, const Filter& filter, const Zone& zone, std::optional<BucketUnit> unit)
{
    Figures figures{.unit = unit ? *unit : unitFor(summary, filter)};
    const DuplicateSource source = sourceUnder(summary, filter);
    Sum total;
    std::map<Instant, Sum> buckets;
    QHash<qint64, Sum*> byGrain;
    const auto bucketOf = [&](const Tally& tally) -> Sum& {
        Sum*& sum = byGrain[millis(tally.bucket)];
        if (!sum)
            sum = &buckets[tally.bucket == undated ? undated : bucketAround(tally.bucket, figures.unit, zone).start];
        return *sum;
    };
    summary.each(filter, [&](const Slice&, const Tally& tally) {
        total.addRows(tally, summary.now);
        bucketOf(tally).addRows(tally, summary.now);
    });
    const QList<const Slice*> apart = duplicatesApart(summary, filter);
    for (const Slice* slice : apart) {
        summary.eachIn(*slice, slice->settled, filter, [&](const Slice&, const Tally& tally) {
            total.addLogged(tally);
            bucketOf(tally).addLogged(tally);
        });
    }
    if (source == DuplicateSource::IdGaps)
        countGaps(buckets, total, summary.deletedIds);

    figures.total = total.finish(source, !apart.isEmpty());
    for (const auto& [start, sum] : buckets) {
        if (start != undated)
            figures.buckets << Bucket{start, bucketAround(start, figures.unit, zone).end,
                                      sum.finish(source, !apart.isEmpty())};
    }
    return figures;
}

QList<WorkflowCounts> workflowsOf(const Summary& summary, const Filter& filter)
{
    std::map<QString, Sum> sums;
    const auto addRows = [&](const Slice& slice, const Tally& tally) {
        sums[slice.workflows[tally.workflow]].addRows(tally, summary.now);
    };
    for (const auto& slice : summary.slices) {
        summary.eachIn(*slice, slice->byWorkflow.value_or(slice->settled), filter, addRows);
        summary.eachIn(*slice, slice->claims, filter, addRows);
    }
    const QList<const Slice*> apart = duplicatesApart(summary, filter);
    for (const Slice* logged : apart) {
        summary.eachIn(
            *logged, logged->byWorkflow.value_or(logged->settled), filter,
            [&](const Slice& slice, const Tally& tally) { sums[slice.workflows[tally.workflow]].addLogged(tally); });
    }
    const DuplicateSource source =
        summary.source == DuplicateSource::IdGaps ? DuplicateSource::None : sourceUnder(summary, filter);
    QList<WorkflowCounts> workflows;
    for (const auto& [name, sum] : sums)
        workflows << WorkflowCounts{name, sum.finish(source, !apart.isEmpty()), sum.oldestClaim};
    std::ranges::stable_sort(workflows, std::greater(),
                             [](const WorkflowCounts& workflow) { return workflow.counts.runs; });
    return workflows;
}

Overview overviewOf(const Summary& summary, const Filter& filter, const Zone& zone)
{
    Overview overview{figuresOf(summary, filter, zone), workflowsOf(summary, filter)};
    for (const auto& slice : summary.slices)
        summary.eachIn(*slice, slice->claims, filter, [&](const Slice&, const Tally& claim) {
            overview.claimsByAge[ageBandOf(claim.lastSign, summary.now)] += claim.rows;
        });
    return overview;
}

QStringList describeStuck(const QList<WorkflowCounts>& workflows)
{
    constexpr qsizetype most = 8;
    QStringList lines = textsOf(workflows.mid(0, most), [](const WorkflowCounts& workflow) {
        return tr("%1 in %2").arg(formatCount(workflow.counts.stuck), printable(elided(workflow.label(), 60)));
    });
    qint64 rest = 0;
    for (const WorkflowCounts& workflow : workflows.mid(most))
        rest += workflow.counts.stuck;
    return rest == 0 ? lines : lines << tr("%1 in other workflows").arg(formatCount(rest));
}

} // namespace ledgerdesk
