#pragma once

#include "core/model/run.h"

#include <QHash>
#include <QMap>

namespace ledgerdesk {

/// How long a claim may be silent before it counts as stuck.
struct Threshold {
    std::optional<Duration> set;     ///< By the operator.
    std::optional<Duration> healthy; ///< The 99th percentile of what done runs took, if that can be measured.

    Duration automatic() const { return std::max<Duration>(15min, healthy.value_or(0s) * 2); }
    Duration value() const { return set.value_or(automatic()); }
    bool isBelowHealthy() const { return set && healthy && *set < *healthy; }
    /// "15 min", and where that figure comes from.
    QString describe() const;
};

/// A run that took no longer cannot raise a threshold, nor have waited for a repair.
inline constexpr Duration quickRun = 1min;

/// How many done runs took how long.
using Durations = QMap<Duration, qint64>;
using DurationsByWorkflow = QHash<QString, Durations>;

qint64 runsIn(const Durations& durations);
/// That of the run at this place, counted from the quickest as 1.
Duration durationAt(const Durations& durations, qint64 place);
void addUp(Durations& sum, const Durations& more);

/// The threshold of each workflow.
struct Thresholds {
    std::optional<Duration> set;
    std::optional<Duration> slowest;  ///< Stands for each workflow with too few done runs of its own.
    QHash<QString, Duration> healthy; ///< Of those that have enough.
    bool complete = true;             ///< Or older runs, which were not read, may yet raise some.

    Threshold of(const QString& workflow) const;
    Threshold longest() const { return {set, slowest}; }
    /// Whether all workflows have the same one.
    bool isUniform() const;
    /// Raises them to fit these runs, less each workflow's `outliers` slowest.
    void cover(const DurationsByWorkflow& took, qint64 outliers = 0);
    /// Whether the same claims are stuck under both.
    bool agreesWith(const Thresholds& other) const;

    /// "15 min", or "15 min to 2 h, by workflow".
    QString describe() const;
    /// "2 h in sync-crm, 15 min in orders", or just the one that they share.
    QString describe(QStringList workflows) const;
    bool operator==(const Thresholds&) const = default;
};

/// What a done run took, if its row shows that.
std::optional<Duration> durationOf(const Run& run);

/// The instant after which a pending run with these signs is stuck; Instant::max() if it never is.
Instant stuckFrom(const SignsOfLife& signs, Duration threshold);

bool isStuck(const Run& run, Duration threshold, Instant now);

} // namespace ledgerdesk
