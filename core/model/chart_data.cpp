#include "core/model/chart_data.h"

#include "core/base/lists.h"
#include "core/base/text.h"

namespace ledgerdesk {

namespace {

QList<Bucket> spikesAmong(const QList<Bucket>& buckets)
{
    QList<double> rates = listOf(buckets, [](const Bucket& bucket) { return *bucket.counts.duplicateRate(); });
    std::ranges::sort(rates);
    const double median = rates.value((rates.size() - 1) / 2);
    QList<Bucket> spikes;
    bool inStretch = false;
    for (const Bucket& bucket : buckets) {
        const Counts& counts = bucket.counts;
        const bool high = isFarAbove(*counts.duplicates, counts.coveredRuns + *counts.duplicates, median);
        if (high && !inStretch)
            spikes << bucket;
        else if (high && counts.duplicateRate() > spikes.last().counts.duplicateRate())
            spikes.last() = bucket;
        inStretch = high;
    }
    return spikes;
}

QString labelOf(BucketUnit unit)
{
    return std::array{tr("per hour"), tr("per day"), tr("per week"), tr("per month"), tr("per year")}.at(
        static_cast<size_t>(unit));
}

} // namespace

QString ChartData::title() const
{
    return std::array{tr("Runs by state"), tr("Duplicate rate"), tr("Run time")}.at(static_cast<size_t>(kind));
}

double ChartData::valueOf(const Bucket& bucket) const
{
    if (kind == Kind::RunTime)
        return inSeconds(bucket.took->p99);
    return kind == Kind::DuplicateRate ? *bucket.counts.duplicateRate() * 100
                                       : static_cast<double>(bucket.counts.rows() - bucket.counts.of(State::Duplicate));
}

double ChartData::top() const
{
    double highest = 0;
    for (const Bucket& bucket : buckets)
        highest = std::max(highest, valueOf(bucket));
    return kind == Kind::RunTime ? std::max(highest * 1.3, 0.01) : std::max(highest * 1.12, 1.0);
}

QList<QStringList> ChartData::asTable() const
{
    const std::array headings{QStringList{tr("From"), tr("Runs"), tr("Done"), tr("Failed"), tr("Pending"), tr("Stuck")},
                              QStringList{tr("From"), tr("Runs"), tr("Duplicates"), tr("Rate")},
                              QStringList{tr("From"), tr("Runs"), tr("Median"), tr("95th"), tr("99th")}};
    QList<QStringList> rows{headings.at(static_cast<size_t>(kind))};
    for (const Bucket& bucket : buckets) {
        const Counts& counts = bucket.counts;
        rows << QStringList{zone.format(bucket.start, DateStyle::Numbers, ClockStyle::Minutes),
                            formatCount(counts.runs)};
        if (kind == Kind::RunsByState)
            rows.last() << textsOf(
                std::array{counts.of(State::Done), counts.of(State::Failed), counts.of(State::Pending), counts.stuck},
                formatCount);
        else if (kind == Kind::RunTime)
            rows.last() << textsOfRunTimes(bucket.took);
        else
            rows.last() << formatCount(*counts.duplicates) << formatPercent(*counts.duplicateRate());
    }
    return rows;
}

ChartData chartOf(ChartData::Kind kind, const Ledger& ledger, const Figures& figures, const Filter& filter,
                  const Zone& zone, Instant now)
{
    const QList<Bucket>& buckets = figures.buckets;
    const Instant first = filter.since.value_or(buckets.isEmpty() ? now : buckets.first().start);
    const Instant last =
        filter.until ? *filter.until - 1ms : std::max(now, buckets.isEmpty() ? now : buckets.last().start);
    ChartData chart{kind,
                    buckets,
                    figures.unit,
                    bucketAround(std::min(first, last), figures.unit, zone).start,
                    bucketAround(std::max(first, last), figures.unit, zone).end,
                    zone};
    chart.caption = labelOf(figures.unit);
    chart.emptyText = ledger.mapping.firstSeen() ? tr("No runs to chart.") : tr("This ledger records no times.");
    if (kind != ChartData::Kind::DuplicateRate)
        return chart;

    const DuplicateSource source = ledger.mapping.duplicates.source;
    chart.buckets.removeIf([](const Bucket& bucket) { return !bucket.counts.duplicates; });
    chart.spikes = spikesAmong(chart.buckets);
    chart.caption =
        source == DuplicateSource::None ? labelOf(source) : labelOf(ledger.duplicateTiming()) + " · " + labelOf(source);
    if (!chart.spikes.isEmpty())
        chart.caption += " · " + counted(chart.spikes.size(), tr("%1 spike"), tr("%1 spikes"));
    if (!buckets.isEmpty())
        chart.emptyText = source == DuplicateSource::None ? tr("This ledger does not record duplicates.")
                                                          : tr("Duplicates are not recorded for these runs.");
    return chart;
}

ChartData runTimeChartOf(const Ledger& ledger, Figures figures, const RunTimeFigures& times, const Filter& filter,
                         const Zone& zone, Instant now)
{
    for (Bucket& bucket : figures.buckets)
        bucket.took = times.at(bucket.start);
    ChartData chart = chartOf(ChartData::Kind::RunTime, ledger, figures, filter, zone, now);
    chart.buckets.removeIf([](const Bucket& bucket) { return !bucket.took; });
    const Thresholds& thresholds = ledger.thresholds;
    chart.caption =
        tr("stuck after %1").arg(filter.workflow ? thresholds.describe({*filter.workflow}) : thresholds.describe());
    chart.emptyText = ledger.mapping.recordsDurations() ? tr("No done run here shows how long it took.")
                                                        : tr("This ledger does not record when runs end.");
    return chart;
}

} // namespace ledgerdesk
