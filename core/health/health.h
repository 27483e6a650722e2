#pragma once

#include "core/model/finding.h"
#include "core/model/workflow_data.h"
#include "core/store/surveyor.h"

namespace ledgerdesk {

/// For a database that has no ledger: only the checks of n8n and of state tables.
Result<Health> checkHealth(const WorkflowData& workflowData, const Opener& opener);

/// Runs every check, the quick ones first, and changes nothing. `progress` is told the state before each.
/// A check that cannot be made is a finding; only a lost connection or a stop is an error.
/// `beside` is called when its turn comes, since it may take a look through the database.
Result<Health> checkHealth(Surveyor& store, const Summary& whole, const Zone& zone,
                           const std::function<Result<WorkflowData>()>& beside,
                           const std::function<void(const Health&)>& progress = {});

} // namespace ledgerdesk
