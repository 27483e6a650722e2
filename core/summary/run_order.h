#pragma once

#include "core/store/surveyor.h"

namespace ledgerdesk {

/// No index serves another order, so each matching run must be read.
inline constexpr qint64 mostSorted = 250'000;

/// The first `query.limit` of all the matching runs, in that order. Those with no value come last either way.
Result<Runs> readSorted(Surveyor& store, const Summary& summary, PageQuery query, const RunOrder& order);

} // namespace ledgerdesk
