#pragma once

#include "core/model/plan.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// Plans to take back a whole repair, or what it did to the runs with these keys.
Result<Plan> planUndo(Store& store, const QString& repair, const QStringList& keys = {});

} // namespace ledgerdesk
