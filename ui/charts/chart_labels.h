#pragma once

#include "core/model/figures.h"

namespace ledgerdesk {

struct Tick {
    double value = 0;
    QString label; ///< No two on an axis are the same.
};

/// Round values from zero up to `highest`, which is at least 1.
QList<Tick> valueTicks(double highest, bool percent);
/// At most `most` round times of that zone, as seconds since 1970.
QList<Tick> timeTicks(Instant from, Instant to, const Zone& zone, int most);

/// A bucket's figures, as a tooltip.
QString describeBucket(const Bucket& bucket, BucketUnit unit, const Zone& zone);

} // namespace ledgerdesk
