#pragma once

#include "core/repair/plan.h"

namespace ledgerdesk {

inline bool takesImports(const Ledger& ledger)
{
    return !ledger.table.schemaless;
}

/// Plans to add these keys as done runs. Those that the ledger has already are left out, so it is safe to repeat.
Result<Plan> planImport(Store& store, const QStringList& keys, const QString& workflow, const QString& workflowId = {});

} // namespace ledgerdesk
