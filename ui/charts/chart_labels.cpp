#include "ui/charts/chart_labels.h"

#include "core/base/text.h"
#include "ui/kit/theme.h"

#include <QLocale>

#include <cmath>
#include <ranges>

namespace ledgerdesk {

namespace {

struct AxisUnit {
    double size = 1;
    QString pattern;
};

AxisUnit unitFor(double seconds)
{
    if (seconds < 1)
        return {0.001, tr("%1 ms")};
    if (seconds < 180)
        return {1, tr("%1 s")};
    return seconds < 3 * 3600 ? AxisUnit{60, tr("%1 min")} : AxisUnit{3600, tr("%1 h")};
}

BucketUnit unitOfTicks(Duration span)
{
    using std::chrono::days;
    if (span <= days(3))
        return BucketUnit::Hour;
    if (span <= days(150))
        return BucketUnit::Day;
    if (span <= days(1500))
        return BucketUnit::Month;
    return BucketUnit::Year;
}

DateStyle styleOfTick(BucketUnit unit, qint64 hours)
{
    if (unit == BucketUnit::Year)
        return DateStyle::Year;
    if (unit == BucketUnit::Month)
        return DateStyle::MonthAndYear;
    if (unit == BucketUnit::Hour && hours % 24 != 0)
        return DateStyle::None;
    return DateStyle::DayAndMonth;
}

} // namespace

QList<Tick> valueTicks(const ChartData& chart)
{
    const bool ofRuns = chart.kind == ChartData::Kind::RunsByState;
    const AxisUnit axis = chart.kind == ChartData::Kind::RunTime ? unitFor(chart.top()) : AxisUnit{1, "%1%"};
    const double highest = chart.top() / axis.size;
    const double magnitude = std::pow(10, std::floor(std::log10(highest / 3)));
    double step = 0;
    for (const double factor : {10, 5, 2, 1}) {
        if (factor * magnitude * 4 > highest)
            step = ofRuns ? std::max(factor * magnitude, 1.0) : factor * magnitude;
    }
    QList<Tick> ticks;
    for (int index = 0; index * step <= highest; ++index) {
        const double value = index * step;
        const auto scaled = [&](double unit, const QString& pattern) {
            return pattern.arg(QLocale().toString(value / unit));
        };
        const auto label = [&] {
            if (!ofRuns)
                return scaled(1, axis.pattern);
            if (value >= 1e6)
                return scaled(1e6, tr("%1M"));
            if (value >= 1e3)
                return scaled(1e3, tr("%1k"));
            return scaled(1, "%1");
        };
        ticks << Tick{value * axis.size, label()};
    }
    return ticks;
}

QList<Tick> timeTicks(Instant from, Instant to, const Zone& zone, int most)
{
    const Duration span = to - from;
    const BucketUnit unit = unitOfTicks(span);
    QList<Instant> starts;
    for (Bucket bucket = bucketAround(from, unit, zone); bucket.start < to;
         bucket = bucketAround(std::max(bucket.end, bucket.start + 1h), unit, zone))
        starts << bucket.start;
    qsizetype every = (starts.size() + most - 1) / most;
    while (unit == BucketUnit::Hour && 24 % every != 0 && every % 24 != 0)
        ++every;

    QList<Tick> ticks;
    for (const auto& [index, start] : std::views::enumerate(starts)) {
        const qint64 hours = zone.toWall(start).time_since_epoch() / 1h;
        // A label at either edge would be cut off.
        if ((unit == BucketUnit::Hour ? hours : index + every / 2) % every != 0 || start < from ||
            to - start < span / 25)
            continue;
        const DateStyle date = styleOfTick(unit, hours);
        QString label = zone.format(start, date, date == DateStyle::None ? ClockStyle::Minutes : ClockStyle::None);
        while (std::ranges::contains(ticks, label, &Tick::label))
            label += QChar(0x200b);
        ticks << Tick{static_cast<double>(millis(start)) / 1000, label};
    }
    return ticks;
}

QList<PercentileLine> percentileLines(const Theme& colours)
{
    return {{tr("99th"), colours.stuck, &RunTimes::p99},
            {tr("95th"), colours.duplicate, &RunTimes::p95},
            {tr("Median"), colours.done, &RunTimes::median}};
}

QString describeBucket(const Bucket& bucket, BucketUnit unit, const Zone& zone)
{
    constexpr std::array dates{DateStyle::WithWeekday, DateStyle::WithWeekday, DateStyle::Words,
                               DateStyle::MonthAndYear, DateStyle::Year};
    const QString when = zone.format(bucket.start, dates.at(static_cast<size_t>(unit)),
                                     unit == BucketUnit::Hour ? ClockStyle::Minutes : ClockStyle::None);
    const auto line = [](const QColor& colour, const QString& label, const QString& value) {
        return QString(
                   "<tr><td style='color: %1'>&#9632;&nbsp;</td><td>%2&nbsp;&nbsp;</td><td align='right'>%3</td></tr>")
            .arg(colour.name(), label.toHtmlEscaped(), value.toHtmlEscaped());
    };
    QString lines;
    for (const State state : {State::Done, State::Failed, State::Queued, State::Other, State::Pending}) {
        if (bucket.counts.of(state) > 0)
            lines += line(theme().of(state), labelOf(state), formatCount(bucket.counts.of(state)));
    }
    if (bucket.counts.stuck > 0)
        lines += line(theme().stuck, tr("of which stuck"), formatCount(bucket.counts.stuck));
    if (const std::optional<double> rate = bucket.counts.duplicateRate())
        lines += line(theme().duplicate, tr("Duplicates"),
                      QString("%1 (%2)").arg(formatCount(*bucket.counts.duplicates), formatPercent(*rate)));
    if (bucket.took)
        lines = textsOf(percentileLines(theme()), [&](const PercentileLine& own) {
                    return line(own.colour, own.label, formatRunTime((*bucket.took).*own.figure));
                }).join(QString());
    return QString("<b>%1</b><table style='white-space: pre'>%2</table>")
        .arg(unit == BucketUnit::Week ? tr("Week of %1").arg(when) : when, lines);
}

} // namespace ledgerdesk
