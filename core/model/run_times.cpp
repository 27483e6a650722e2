#include "core/model/run_times.h"

#include "core/base/text.h"

#include <QLocale>

namespace ledgerdesk {

std::optional<RunTimes> runTimesOf(const Durations& durations)
{
    const qint64 runs = runsIn(durations);
    const auto percentile = [&](qint64 percent) { return durationAt(durations, (runs * percent + 99) / 100); };
    return runs == 0 ? std::nullopt : std::optional(RunTimes{percentile(50), percentile(95), percentile(99)});
}

std::optional<RunTimes> RunTimeFigures::of(const QString& workflow) const
{
    return byWorkflow.contains(workflow) ? std::optional(byWorkflow[workflow]) : std::nullopt;
}

std::optional<RunTimes> RunTimeFigures::at(Instant bucketStart) const
{
    return byBucket.contains(bucketStart) ? std::optional(byBucket[bucketStart]) : std::nullopt;
}

QString formatRunTime(Duration duration)
{
    if (duration >= 1min && duration < 10min)
        return tr("%1 min").arg(QLocale().toString(inSeconds(duration) / 60, 'f', 1));
    if (duration >= 1min)
        return formatAge(duration);
    if (duration > 0s && duration < 1s)
        return tr("%1 ms").arg(duration.count());
    const int decimals = duration < 9950ms && duration % 1s != 0s ? 1 : 0;
    return tr("%1 s").arg(QLocale().toString(inSeconds(duration), 'f', decimals));
}

QStringList textsOfRunTimes(const std::optional<RunTimes>& times)
{
    return times ? textsOf(std::array{times->median, times->p95, times->p99}, formatRunTime)
                 : QStringList(3, QChar(0x2013));
}

} // namespace ledgerdesk
