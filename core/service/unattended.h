#pragma once

#include "core/model/definition.h"
#include "core/model/finding.h"
#include "core/model/ledger_status.h"

#include <stop_token>

// Reading a ledger from start to end with nobody to ask: passwords come from the environment or the keychain.

namespace ledgerdesk {

enum class Counting { StuckClaims, AllRuns };

Result<LedgerStatus> readStatus(const Definition& definition, Counting counting, const std::stop_token& stop);

/// What `check` finds.
Result<Findings> readFindings(const Definition& definition, const Zone& zone, const std::stop_token& stop);

} // namespace ledgerdesk
