#pragma once

#include "core/model/plan.h"
#include "core/model/workflow_data.h"
#include "core/store/store.h"

namespace ledgerdesk {

// Plans for state entries. Each is made on the store of the entries' table, is applied by applyPlan(), and changes an
// entry only if it is still as it was read.

/// `typed` is a cursor's new position, or any entry's whole new value.
Result<Plan> planSet(Store& store, const Entry& entry, const QString& typed);
Result<Plan> planRemoveId(Store& store, const Entry& list, const QString& id);
Result<Plan> planRemove(Store& store, const Entries& entries);
Result<Plan> planBreak(Store& store, const Entries& locks);

/// What a purge would take. An entry whose age is unknown is never old.
Result<Entries> findPurgeable(const WorkflowData& workflowData, const Purge& purge, const Opener& opener);

/// A purge of the one table that this store is for.
Result<Plan> planPurge(Store& store, WorkflowData workflowData, const Purge& purge);
/// On the store of the ledger. Each id of the list becomes a done run, with `prefix` before it.
Result<Plan> planImportList(Store& store, const Entry& list, const QString& prefix);

} // namespace ledgerdesk
