#pragma once

#include "core/model/plan.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// Plans to add these keys as done runs. Those that the ledger has already are left out, so it is safe to repeat.
Result<Plan> planImport(Store& store, const QStringList& keys, const QString& workflow, const QString& workflowId = {});

} // namespace ledgerdesk
