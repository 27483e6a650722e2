#pragma once

#include "core/model/figures.h"

namespace ledgerdesk {

/// What one chart over time shows, on screen or on paper.
struct ChartData {
    enum class Kind { RunsByState, DuplicateRate, RunTime };

    Kind kind = Kind::RunsByState;
    QList<Bucket> buckets; ///< Only those that have something to draw.
    BucketUnit unit = BucketUnit::Day;
    Instant from;
    Instant to;
    Zone zone;
    QList<Bucket> spikes; ///< The highest bucket of each stretch whose duplicate rate is far above the median.
    QString caption;
    QString emptyText; ///< Shown if there is nothing to draw.

    QString title() const;
    /// Runs, percent, or the seconds of the 99th percentile.
    double valueOf(const Bucket& bucket) const;
    /// The top of the value axis.
    double top() const;
    /// The same figures as rows of text, with headings first.
    QList<QStringList> asTable() const;
    bool operator==(const ChartData&) const = default;
};

ChartData chartOf(ChartData::Kind kind, const Ledger& ledger, const Figures& figures, const Filter& filter,
                  const Zone& zone, Instant now);

ChartData runTimeChartOf(const Ledger& ledger, Figures figures, const RunTimeFigures& times, const Filter& filter,
                         const Zone& zone, Instant now);

} // namespace ledgerdesk
