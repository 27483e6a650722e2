#pragma once

#include "core/health/finding.h"
#include "core/state/memory.h"
#include "core/store/store.h"
#include "core/summary/summary.h"

namespace ledgerdesk {

/// What a check looks at. It changes nothing.
struct Examination {
    Store& store;
    const Summary& summary; ///< Of the whole ledger.
    const Zone& zone;
    const std::optional<Memory>& memory; ///< If it is known already.
    TableFacts facts;
    Runs recent;

    const Ledger& ledger() const { return store.ledger(); }
};

Result<Findings> checkClaims(const Examination& examination);
Result<Findings> checkRates(const Examination& examination);
Result<Findings> checkStateWords(const Examination& examination);
Result<Findings> checkTimes(const Examination& examination);
Result<Findings> checkUniqueness(const Examination& examination);
Result<Findings> checkKeySpelling(const Examination& examination);
Result<Findings> checkKeyMeaning(const Examination& examination);
Result<Findings> checkTable(const Examination& examination);

// These need no ledger.
Result<Findings> checkWorkflows(const Memory& memory, const std::stop_token& stop);
Result<Findings> checkStateTables(const Memory& memory, const std::stop_token& stop);

/// "50,000 runs, 12 MB, and 1,700 more a day."
QString describeSize(const Examination& examination);

} // namespace ledgerdesk
