#pragma once

#include "core/discover/open.h"
#include "core/summary/summary.h"

namespace ledgerdesk {

struct Counted {
    Ledger ledger;
    Summary summary;
};

/// Store::helpfulIndexes, for a ledger that is large enough for them to matter.
Result<QStringList> indexAdvice(Store& store, const Summary& summary);

/// A summary that answers the filter exactly, by time and by workflow: the whole one if it can, or else a count of the
/// part that it points to.
Result<Summary> summaryFor(Store& store, const Summary& whole, const Filter& filter);

/// Counts an opened ledger once. If the count meets state words that change the proposed mapping, it starts again with
/// them.
Result<Counted> countLedger(const Ledger& ledger, const Filter& scope, const Zone& viewer,
                            const std::stop_token& stop = {});

} // namespace ledgerdesk
