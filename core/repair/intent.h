#pragma once

#include "core/repair/plan.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// What the operator has asked for, before it is a plan.
struct RepairIntent {
    Action action = Action::Release;
    QList<RunRef> selection;
    std::optional<Filter> filter; ///< In place of a selection. For an undo, its keys are those to take back.
    QString undoes;
    std::optional<Ledger> table;              ///< A table of state, in place of the open ledger.
    std::function<Result<Plan>(Store&)> plan; ///< In place of a selection or a filter.
};

Result<Plan> planFor(Store& store, const RepairIntent& intent);

} // namespace ledgerdesk
