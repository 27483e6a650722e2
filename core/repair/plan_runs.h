#pragma once

#include "core/model/plan.h"
#include "core/model/repair_request.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// Plans a release or a mark for everything that matches the filter now.
Result<Plan> planRepair(Store& store, Action action, const Filter& filter);

Result<Plan> planRepair(Store& store, const RepairSelected& selection);

} // namespace ledgerdesk
