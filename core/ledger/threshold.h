#pragma once

#include "core/ledger/run.h"

namespace ledgerdesk {

/// How long a claim may be silent before it counts as stuck.
struct Threshold {
    std::optional<Duration> set;     ///< By the operator.
    std::optional<Duration> healthy; ///< The 99th percentile of what recent done runs took, if that can be measured.

    Duration automatic() const { return std::max<Duration>(15min, healthy.value_or(0s) * 2); }
    Duration value() const { return set.value_or(automatic()); }
    bool isBelowHealthy() const { return set && healthy && *set < *healthy; }
    /// "15 min", and where that figure comes from.
    QString describe() const;
};

/// The 99th percentile, if there are enough durations to speak of one.
std::optional<Duration> healthyDuration(QList<Duration> durations);

/// The instant after which a pending run with these signs is stuck; Instant::max() if it never is.
Instant stuckFrom(const Signs& signs, Duration threshold);

bool isStuck(const Run& run, Duration threshold, Instant now);

} // namespace ledgerdesk
