#pragma once

#include "core/model/chart_data.h"
#include "core/model/figures.h"
#include "ui/kit/theme.h"

namespace ledgerdesk {

struct Tick {
    double value = 0;
    QString label; ///< No two on an axis are the same.
};

/// Round values from zero up to the chart's top.
QList<Tick> valueTicks(const ChartData& chart);
/// At most `most` round times of that zone, as seconds since 1970.
QList<Tick> timeTicks(Instant from, Instant to, const Zone& zone, int most);

struct PercentileLine {
    QString label;
    QColor colour;
    Duration RunTimes::* figure;
};

/// From the top down.
QList<PercentileLine> percentileLines(const Theme& colours);

/// A bucket's figures, as a tooltip.
QString describeBucket(const Bucket& bucket, BucketUnit unit, const Zone& zone);

} // namespace ledgerdesk
