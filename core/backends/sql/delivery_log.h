#pragma once

#include "core/backends/sql/connection.h"
#include "core/model/ledger.h"
#include "core/model/trigger.h"

// The optional trigger that logs every attempt to claim a key, and its log.
namespace ledgerdesk {

/// The source of duplicates that the trigger gives, and the instant from which its log is complete.
struct InstalledTrigger {
    Duplicates source;
    Instant since;
};

Result<std::optional<InstalledTrigger>> findTrigger(Connection& connection, const Table& table, const Mapping& mapping);

Result<TriggerWork> triggerStatements(Connection& connection, const Ledger& ledger, Action action, Instant cutoff);

} // namespace ledgerdesk
