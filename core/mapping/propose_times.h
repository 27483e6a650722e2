#pragma once

#include "core/base/time.h"
#include "core/mapping/sample.h"
#include "core/model/ledger.h"
#include "core/model/mapping.h"

namespace ledgerdesk {

/// Finds the columns that hold times, how each is stored, and what each means.
QList<TimeColumn> proposeTimes(const Sample& sample, Instant now);

/// The column of a log that says when each delivery came: the named one, or else the only one that can.
std::optional<ArrivalTime> proposeArrival(const Sample& log, const QString& named, Instant now);

} // namespace ledgerdesk
