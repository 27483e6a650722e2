#pragma once

#include "core/store/surveyor.h"

namespace ledgerdesk {

/// TableSurveyor::helpfulIndexes, for a ledger that is large enough for them to matter.
Result<QStringList> indexAdvice(Surveyor& store, const Summary& summary);

/// A summary that answers the filter exactly, by time and by workflow: the whole one if it can, or else a count of the
/// part that it points to.
Result<Summary> summaryFor(Surveyor& store, const Summary& whole, const Filter& filter);

/// As Summary::spansHolding(), with the older runs whose duplicates may have arrived in the filter's range.
QList<IdSpan> spansHoldingDuplicates(const Summary& whole, Filter filter);

} // namespace ledgerdesk
