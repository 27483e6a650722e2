#pragma once

#include "core/model/finding.h"
#include "core/model/history.h"
#include "core/model/workflow_data.h"

#include <stop_token>

namespace ledgerdesk {

/// All that can be asked of a database as a whole, which need not hold a ledger. Its calls block.
struct DatabaseService {
    OpenDatabase database;
    std::stop_token stop;

    Result<EntryList> entries(const EntryQuery& query) const;
    /// As it is now, with its whole value. Nothing if it has gone.
    Result<std::optional<Entry>> entry(const Entry& listed) const;
    Result<Entries> purgeable(const Purge& purge) const;
    /// The checks that need no ledger.
    Result<Health> health() const;
    /// A table at a time, newest first.
    Result<> eachRepair(const AuditQuery& query, const std::function<void(const Ledger&, const History&)>& take) const;
    Result<Ledger> tableRepairedBy(const QString& repair) const;
    /// Reads a list against the keys of every table.
    Result<QStringList> keysIn(const QString& list) const;
};

} // namespace ledgerdesk
