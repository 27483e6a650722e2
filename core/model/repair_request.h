#pragma once

#include "core/model/workflow_data.h"

#include <variant>

namespace ledgerdesk {

// What the operator has asked for, before it is a plan.

/// Everything that matches now. Keys that match nothing are listed as such.
struct RepairMatching {
    Action action = Action::Release;
    Filter filter;
};

/// These runs, each under the action for it.
using RepairSelected = QMap<Action, QList<RunRef>>;

/// A whole repair, or what it did to the runs with these keys.
struct UndoRepair {
    QString repair;
    QStringList keys;
};

struct SetEntry {
    Entry entry;
    QString typed; ///< A cursor's new position, or any entry's whole new value.
};

struct RemoveId {
    Entry list;
    QString id;
};

struct RemoveEntries {
    Entries entries;
};

struct BreakLocks {
    Entries locks;
};

/// In the one table that is being repaired.
struct PurgeEntries {
    WorkflowData among;
    Purge purge;
};

/// Each id of the list becomes a done run of the ledger.
struct ImportList {
    Entry list;
    QString prefix;
};

using RepairRequest = std::variant<RepairMatching, RepairSelected, UndoRepair, SetEntry, RemoveId, RemoveEntries,
                                   BreakLocks, PurgeEntries, ImportList>;

struct RepairIntent {
    Action action = Action::Release; ///< To name it by until it is planned.
    RepairRequest request;
    std::optional<Ledger> table; ///< A table of entries, in place of the open ledger.
};

} // namespace ledgerdesk
