#pragma once

#include "core/sql/connection.h"
#include "core/store/store.h"

// The optional trigger that logs every attempt to claim a key, and its log.
namespace ledgerdesk {

/// The source of duplicates that the trigger gives, and the instant from which its log is complete.
struct InstalledTrigger {
    Duplicates source;
    Instant since;
};

Result<std::optional<InstalledTrigger>> findTrigger(Connection& connection, const Table& table, const Mapping& mapping);

Result<Store::TriggerWork> triggerStatements(Connection& connection, const Ledger& ledger, Action action,
                                             Instant cutoff);

} // namespace ledgerdesk
