#include "core/repair/intent.h"

#include "core/repair/undo.h"

namespace ledgerdesk {

Result<Plan> planFor(Store& store, const RepairIntent& intent)
{
    if (intent.plan)
        return intent.plan(store);
    if (intent.action == Action::Undo)
        return planUndo(store, intent.undoes, intent.filter.value_or(Filter()).keys);
    return intent.filter ? planRepair(store, intent.action, *intent.filter)
                         : planRepair(store, intent.action, intent.selection);
}

} // namespace ledgerdesk
