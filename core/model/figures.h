#pragma once

#include "core/model/run_times.h"
#include "core/model/summary.h"

#include <QMap>

namespace ledgerdesk {

struct Counts {
    std::array<qint64, names(State{}).size()> byState{};
    qint64 stuck = 0;                 ///< Among the pending.
    qint64 runs = 0;                  ///< Rows, less those that stand for duplicates.
    std::optional<qint64> duplicates; ///< Absent where they are not recorded.
    qint64 coveredRuns = 0;           ///< The runs whose duplicates are recorded.

    qint64 of(State state) const { return byState.at(static_cast<size_t>(state)); }
    qint64 rows() const;
    /// Duplicate deliveries among all deliveries.
    std::optional<double> duplicateRate() const;
    /// Failed runs among those that have ended.
    std::optional<double> failureRate() const;
    bool operator==(const Counts&) const = default;
};

enum class BucketUnit { Hour, Day, Week, Month, Year };
constexpr auto names(BucketUnit)
{
    return std::array{"hour", "day", "week", "month", "year"};
}

struct Bucket {
    Instant start;
    Instant end;
    Counts counts;
    std::optional<RunTimes> took; ///< Only in a chart of run times.

    bool operator==(const Bucket&) const = default;
};

struct WorkflowCounts {
    QString name;
    Counts counts;
    std::optional<Instant> oldestClaim;

    QString label() const;
};

struct Figures {
    Counts total;
    BucketUnit unit = BucketUnit::Day;
    QList<Bucket> buckets; ///< Oldest first, and only those with rows. Runs with no readable time are in none.
};

/// With no unit given, one that makes a readable number of buckets.
Figures figuresOf(const Summary& summary, const Filter& filter, const Zone& zone, std::optional<BucketUnit> unit = {});

/// Largest first. A summary that does not split by workflow answers only for its own time range.
QList<WorkflowCounts> workflowsOf(const Summary& summary, const Filter& filter);

/// Whether that many events in that many tries are too many to be the normal rate by chance, and enough to matter.
bool isFarAbove(qint64 events, qint64 tries, double normalRate);
/// The hour, day, week, month or year of that zone which holds the instant.
Bucket bucketAround(Instant instant, BucketUnit unit, const Zone& zone);

/// What a summary alone says of some runs.
struct Overview {
    Figures figures;
    QList<WorkflowCounts> workflows;
    QMap<AgeBand, qint64> claimsByAge;
};

/// `summary` must answer the filter exactly.
Overview overviewOf(const Summary& summary, const Filter& filter, const Zone& zone);

/// "2,000 in sync-crm" for the first few, and then how many are in the rest.
QStringList describeStuck(const QList<WorkflowCounts>& workflows);

struct Frequent {
    QString text;
    qint64 count = 0;

    bool operator==(const Frequent&) const = default;
};

/// The head of a ranking, which takes a scan.
struct Ranking {
    QList<Frequent> top;
    qint64 leftOut = 0; ///< Failed runs with rarer errors.
};

} // namespace ledgerdesk
