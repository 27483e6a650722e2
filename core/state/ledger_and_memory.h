#pragma once

#include "core/discover/open.h"
#include "core/repair/history.h"
#include "core/state/memory.h"

namespace ledgerdesk {

/// A database as the commands see it that need no ledger.
struct LedgerAndMemory {
    std::optional<Ledger> ledger;
    Memory memory;

    /// Every table that has an audit of its own, the ledger first.
    QList<Ledger> audited() const;
    /// A table at a time, newest first. If this role may not read the ledger's own audit, that error comes last. That
    /// of a state table is passed over.
    Result<> eachAuditPage(const AuditQuery& query, const std::stop_token& stop,
                           const std::function<Result<>(Store&, const AuditEntries&)>& take) const;
    /// Reads a list against the keys of all those tables. See parseKeyList().
    Result<QStringList> keysIn(const QString& list) const;
    /// The one whose audit has this repair; if none has, the first.
    Result<Ledger> tableOfRepair(const QString& repair, const std::stop_token& stop) const;
};

/// Does without a ledger only if nothing looks like one and there is some memory.
Result<LedgerAndMemory> openWithMemory(const Definition& definition, const OpenOptions& options);

} // namespace ledgerdesk
