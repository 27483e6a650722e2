#pragma once

#include "core/model/figures.h"
#include "core/store/surveyor.h"

namespace ledgerdesk {

/// Of the done runs that match the filter, by workflow and in each of these buckets. It takes two scans.
Result<RunTimeFigures> measureRunTimes(Surveyor& store, const Summary& summary, const Filter& filter,
                                       const QList<Bucket>& buckets);

} // namespace ledgerdesk
