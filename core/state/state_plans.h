#pragma once

#include "core/repair/plan.h"
#include "core/state/entry.h"
#include "core/state/memory.h"

namespace ledgerdesk {

// Plans for state entries. Each is made on the store of the entries' table, is applied by applyPlan(), and changes an
// entry only if it is still as it was read.

/// `typed` is a cursor's new position, or any entry's whole new value.
Result<Plan> planSet(Store& store, const Entry& entry, const QString& typed);
Result<Plan> planRemoveId(Store& store, const Entry& list, const QString& id);
Result<Plan> planRemove(Store& store, const Entries& entries);
Result<Plan> planBreak(Store& store, const Entries& locks);

struct Purge {
    Duration olderThan = std::chrono::days(30);
    /// With neither of these, only traces and cache entries that have expired.
    QList<EntryKind> kinds;
    QStringList keys;
    std::optional<QString> workflow;
    QString source;
};

/// What a purge would take. An entry whose age is unknown is never old.
Result<Entries> findPurgeable(const Memory& memory, const Purge& purge, const std::stop_token& stop = {});

/// The table of these entries, if they are all in one that ledgerdesk may change.
Result<Ledger> tableOf(const Memory& memory, const Entries& entries);

/// A purge of the one table that this store is for.
Result<Plan> planPurge(Store& store, Memory memory, const Purge& purge);
/// On the store of the ledger. Each id of the list becomes a done run, with `prefix` before it.
Result<Plan> planImportList(Store& store, const Entry& list, const QString& prefix);

/// A short text that changes whenever the entry does, by which a later command can say what was seen.
QString versionOf(const Entry& entry);
/// `seen` is its version, its whole value or a cursor's position.
bool isAsSeen(const Entry& entry, const QString& seen);

/// Refuses if one of the keys names the entries of several owners.
Result<> checkUnambiguous(const Entries& entries, const QStringList& keys);

} // namespace ledgerdesk
