#pragma once

#include "core/base/time.h"
#include "core/mapping/sample.h"
#include "core/model/mapping.h"

namespace ledgerdesk {

/// Finds the columns that hold times, how each is stored, and what each means.
QList<TimeColumn> proposeTimes(const Sample& sample, Instant now);

} // namespace ledgerdesk
