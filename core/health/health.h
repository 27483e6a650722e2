#pragma once

#include "core/health/finding.h"
#include "core/state/memory.h"
#include "core/store/store.h"
#include "core/summary/summary.h"

namespace ledgerdesk {

struct Health {
    Findings findings; ///< Gravest first.
    QString size;      ///< Of the ledger, and how fast it grows.
    int checksDone = 0;
    int checks = 0;
    QString checking; ///< What is being looked at; empty at the end.
};

/// For a database that has no ledger: only the checks of n8n and of state tables.
Result<Health> checkHealth(const Memory& memory, const std::stop_token& stop);

/// Runs every check, the quick ones first, and changes nothing. `progress` is told the state before each.
/// A check that cannot be made is a finding; only a lost connection or a stop is an error.
/// With no `memory`, it looks for that itself.
Result<Health> checkHealth(Store& store, const Summary& whole, const Zone& zone,
                           const std::optional<Memory>& memory = {},
                           const std::function<void(const Health&)>& progress = {});

} // namespace ledgerdesk
