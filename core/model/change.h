#pragma once

#include "core/model/audit.h"
#include "core/model/mapping.h"
#include "core/model/run.h"

#include <variant>

namespace ledgerdesk {

// What a repair does to one row.

struct DeleteRow {
    bool operator==(const DeleteRow&) const = default;
};

struct UpdateRow {
    QList<Assignment> assignments;

    bool operator==(const UpdateRow&) const = default;
};

struct InsertRow {
    QList<Assignment> assignments;

    bool operator==(const InsertRow&) const = default;
};

/// A plan holds no rows, so there the snapshots are empty.
struct RestoreRow {
    bool renumbered = false; ///< `row` lacks its id, which has passed to another.
    RowSnapshot row;
    RowSnapshot replaces; ///< Empty if the row was deleted.
    Instant takenAt;

    bool operator==(const RestoreRow&) const = default;
};

using Change = std::variant<DeleteRow, UpdateRow, InsertRow, RestoreRow>;

/// Why a run is read: for one of those changes, in the same order, or only to be looked at.
enum class Purpose { Delete, Update, Insert, Restore, Look };

constexpr auto names(Purpose)
{
    return std::array{"delete", "update", "insert", "restore", "look"};
}

inline Purpose purposeOf(const Change& change)
{
    return static_cast<Purpose>(change.index());
}

/// A run as it stands now, among the other rows of its key.
struct CurrentRun {
    Runs matches;        ///< The rows with its identity: none if it is gone, several if they cannot be told apart.
    Runs siblings;       ///< The other rows with its key.
    bool locked = false; ///< Someone else holds one of those rows.
    bool hasDependents = false; ///< Rows of another table, which a delete would reach or which refer to a reused id.
    QString whyNoUndo;          ///< Empty if a change to it could be taken back.
};

} // namespace ledgerdesk
