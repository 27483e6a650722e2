#pragma once

#include "core/store/surveyor.h"

// Reading a large ledger in ranges of ids keeps each read short, and lets two connections share the work.
namespace ledgerdesk {

/// So many rows are scanned before anyone notices.
inline constexpr qint64 fewRows = 100'000;

/// Spans that cover every id, highest first: the newest `tailRows`, then about `rangeRows` each. One span if the ledger
/// is small, has no range column, or is only asked for some keys.
Result<QList<IdSpan>> divideIds(Surveyor& store, const Filter& filter, qint64 rangeRows, qint64 tailRows);

/// Calls `work(store, index)` for each index below `count`, begun in order, on this store and on a second one with its
/// own thread. After the first error no more are begun.
Result<> onTwoConnections(Surveyor& store, qsizetype count, const std::function<Result<>(Surveyor&, qsizetype)>& work);

} // namespace ledgerdesk
