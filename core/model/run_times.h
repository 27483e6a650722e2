#pragma once

#include "core/model/threshold.h"

#include <QHash>
#include <QMap>

namespace ledgerdesk {

/// How long some done runs took. Each figure is what one of them really took, and at most 1% above the exact one.
struct RunTimes {
    Duration median{};
    Duration p95{};
    Duration p99{};

    bool operator==(const RunTimes&) const = default;
};

/// Nothing if there are no runs.
std::optional<RunTimes> runTimesOf(const Durations& durations);

/// The run times under one filter. What has no measured run is left out.
struct RunTimeFigures {
    std::optional<RunTimes> total;
    QHash<QString, RunTimes> byWorkflow;
    QMap<Instant, RunTimes> byBucket; ///< By the start of the bucket in which the runs were first seen.

    std::optional<RunTimes> of(const QString& workflow) const;
    std::optional<RunTimes> at(Instant bucketStart) const;
};

inline double inSeconds(Duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

/// "340 ms", "1.2 s" or "3 min 20 s".
QString formatRunTime(Duration duration);

/// The three of them, or as many dashes.
QStringList textsOfRunTimes(const std::optional<RunTimes>& times);

} // namespace ledgerdesk
