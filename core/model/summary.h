#pragma once

#include "core/model/ledger.h"
#include "core/model/tally.h"

#include <memory>

namespace ledgerdesk {

/// A whole ledger, counted. Slices never change once made, so a copy is cheap and may cross threads.
struct Summary {
    Filter scope;
    Duration grain = 1h;
    QList<std::shared_ptr<const Slice>> slices; ///< Highest ids first.
    double progress = 0;                        ///< 1 once every slice is there.
    bool bounded = false;                       ///< It has several slices, so its ids are worth using to bound a read.
    bool findsNewRuns = true;                   ///< Or only a recount does, since it takes a scan.
    Instant now;                                ///< By the database's clock, when the newest rows were last read.
    Thresholds thresholds;                      ///< By which its claims were judged.

    DuplicateSource source = DuplicateSource::None;
    std::shared_ptr<const Slice> logged; ///< Duplicates recorded outside the runs' rows.
    QList<qint64> deletedIds;            ///< Sorted. Gaps that repairs made.

    bool isComplete() const { return progress >= 1; }
    /// Whether figures for this filter can be computed without asking the database.
    bool answers(const Filter& filter) const;
    /// Whether it keeps workflows apart within each time bucket.
    bool splitsByWorkflow() const;
    /// The filter with its time range widened to the grain.
    Filter widened(Filter filter) const;
    /// Spans of ids, one for each slice at most, outside which no run matches the filter.
    QList<IdSpan> spansHolding(const Filter& filter) const;
    /// Where the runs of the filter's range were stored, if that is known.
    std::optional<IdSpan> placesHolding(const Filter& filter) const;
    /// How many rows each() would meet.
    qint64 rows(const Filter& filter) const;
    /// Those that hold duplicates and no runs: the log's, and each slice's arrivals.
    QList<const Slice*> duplicateSlices() const;
    /// When the stalest part was counted.
    Instant oldestCount() const;
    QStringList stateWords() const;
    QStringList workflows() const;

    /// Calls `take(slice, tally)` for each tally by time that the filter admits, its keys and search aside. A time
    /// range is matched by bucket, so it must begin and end on the grain, or be the scope's own.
    template <class Take>
    void each(const Filter& filter, Take take) const
    {
        for (const auto& slice : slices) {
            if (!filter.judgesClaims())
                eachIn(*slice, slice->settled, filter, take);
            eachIn(*slice, slice->claims, filter, take);
        }
    }

    template <class Take>
    void eachIn(const Slice& slice, const QList<Tally>& tallies, const Filter& filter, Take take) const
    {
        const bool byWorkflow = filter.workflow && filter.workflow != scope.workflow;
        const bool byTime = filter.since != scope.since || filter.until != scope.until;
        const qsizetype workflow = byWorkflow ? slice.workflows.indexOf(*filter.workflow) : 0;
        std::array<bool, names(State{}).size()> admitted{};
        for (size_t state = 0; state < admitted.size(); ++state)
            admitted[state] = filter.admits(static_cast<State>(state));
        for (const Tally& tally : tallies) {
            if ((byWorkflow && tally.workflow != workflow && tally.workflow != Tally::anyWorkflow) ||
                (byTime && (tally.bucket == undated || !filter.admitsTime(tally.bucket))))
                continue;
            if (admitted[static_cast<size_t>(tally.state)] && (!filter.stuck || now > tally.stuckFrom) &&
                (!filter.age || ageBandOf(tally.lastSign, now) == filter.age))
                take(slice, tally);
        }
    }
};

/// The widest bucket that adds up to whole hours and days in both zones.
Duration grainFor(const Zone& viewer, const Zone& stored);

struct Counted {
    Ledger ledger;
    Summary summary;
};

} // namespace ledgerdesk
