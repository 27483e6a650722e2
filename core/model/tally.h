#pragma once

#include "core/base/time.h"
#include "core/model/cell.h"
#include "core/model/state.h"

#include <QHash>
#include <QMap>
#include <QStringList>

#include <limits>
#include <memory>

namespace ledgerdesk {

/// Values of the range column, both ends included.
struct IdSpan {
    qint64 low = std::numeric_limits<qint64>::min();
    qint64 high = std::numeric_limits<qint64>::max();

    bool contains(qint64 id) const { return id >= low && id <= high; }
    /// The narrowest that holds both.
    IdSpan with(IdSpan other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
    bool operator==(const IdSpan&) const = default;
};

/// The bucket of runs whose time is missing or unreadable.
inline constexpr Instant undated = Instant::min();

/// A count of rows that share a time bucket, a workflow and a state. A pending row has a tally to itself.
struct Tally {
    Instant bucket = undated;
    Instant stuckFrom = Instant::max();
    std::optional<Instant> lastSign; ///< Of a claim; of several, the oldest.
    qint64 rows = 0;
    qint64 duplicates = 0;
    IdSpan ids;
    int workflow = anyWorkflow; ///< An index into the slice's names.
    State state = State::Other;

    static constexpr int anyWorkflow = -1;
};

/// The tallies of one range of ids.
struct Slice {
    IdSpan ids;
    QStringList workflows;
    QList<Tally> settled; ///< Everything but the pending rows.
    QList<Tally> claims;  ///< Past a cap, claims that are already stuck share tallies too.
    /// With too many workflows, `settled` is by time alone and this is by workflow alone.
    std::optional<QList<Tally>> byWorkflow;
    QHash<qint64, Row> identities; ///< Of the claims, by id, where there is no range column to find them by.
    QMap<Instant, IdSpan> places;  ///< Where each bucket's rows were stored, if there are places but no ids.
    QStringList stateWords;        ///< As stored.
    Instant countedAt;
    /// Where a counter has a last-seen time beside it: the duplicates of these rows again, by that time.
    std::shared_ptr<const Slice> arrivals;

    int indexOf(const QString& workflow, QHash<QString, int>& known);
};

qint64 rowsIn(const QList<Tally>& tallies);

/// A short list of spans that holds every row of these tallies, and few others.
QList<IdSpan> spansOf(const QList<Tally>& tallies);

} // namespace ledgerdesk
