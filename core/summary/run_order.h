#pragma once

#include "core/store/store.h"
#include "core/summary/summary.h"

namespace ledgerdesk {

/// The order of a list of runs. By default, newest first.
struct RunOrder {
    enum class By { State, Key, Workflow, FirstSeen, Age, Holder, Duplicates, Error, Column };

    By by = By::FirstSeen;
    bool descending = true;
    QString column; ///< Of the table itself.

    bool operator==(const RunOrder&) const = default;
};
constexpr auto names(RunOrder::By)
{
    return std::array{"state", "key", "workflow", "first-seen", "age", "holder", "duplicates", "error", "column"};
}

/// No index serves another order, so each matching run must be read.
inline constexpr qint64 mostSorted = 250'000;

/// The first `query.limit` of all the matching runs, in that order. Those with no value come last either way.
Result<Runs> readSorted(Store& store, const Summary& summary, PageQuery query, const RunOrder& order);

} // namespace ledgerdesk
