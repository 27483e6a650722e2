#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

/// What the operator has asked for, before it is a plan.
struct RepairIntent {
    Action action = Action::Release;
    QList<RunRef> selection;
    std::optional<Filter> filter; ///< In place of a selection. For an undo, its keys are those to take back.
    QString undoes;
};

} // namespace ledgerdesk
