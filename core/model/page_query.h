#pragma once

#include "core/model/filter.h"
#include "core/model/run.h"
#include "core/model/tally.h"

#include <functional>

namespace ledgerdesk {

/// How much of a row is read.
enum class Detail {
    Brief,   ///< What lists and rules need, with no payload and only the start of an error.
    Whole,   ///< Each value up to `longestValue`.
    Bounded, ///< The same, with that length shared out among the rows that are read at once. See eachUncut().
};

/// Where a count found all the rows that match a filter. A row may move when it is changed.
struct Whereabouts {
    Filter filter;
    IdSpan places;
    qint64 rows = 0;
};

struct PageQuery {
    Filter filter;
    std::optional<Position> after;
    qint64 limit = 200;
    Detail detail = Detail::Brief;
    bool withDuplicates = true; ///< Also where that takes a second query.
    /// Hints from the summary, which turn a scan into a range read. No run outside them is returned.
    std::optional<QList<IdSpan>> within;
    std::optional<Instant> notBefore;
    std::optional<Whereabouts> whereabouts; ///< No run at all is returned unless just as many rows are still there.
    bool mayLag = false; ///< It will be read again shortly, so it may lack what came since the ledger was last read.
    bool afresh = false; ///< From nothing that a store may have kept.
    QStringList alsoColumns;              ///< Whose starts a brief read has too.
    std::function<void(const Run&)> take; ///< Is handed each run, in place of their being returned.
    QStringList picks;                    ///< Paths whose values each run is to have.
    bool withAmounts = false;
    bool unfinishedFirst = false; ///< They are few, and are what an operator is after.
};

/// The order of a list of runs. By default, newest first.
struct RunOrder {
    enum class By { State, Key, Workflow, FirstSeen, Age, Holder, Duplicates, Found, Error, Column };

    By by = By::FirstSeen;
    bool descending = true;
    QString column; ///< Of the table itself, or a path into one.

    bool operator==(const RunOrder&) const = default;
};

constexpr auto names(RunOrder::By)
{
    return std::array{"state",  "key",        "workflow", "first-seen", "age",
                      "holder", "duplicates", "found",    "error",      "column"};
}

} // namespace ledgerdesk
