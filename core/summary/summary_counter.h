#pragma once

#include "core/store/surveyor.h"

namespace ledgerdesk {

struct CountSizes {
    qint64 sliceRows = 500'000; ///< Keeps each read to a fraction of a second.
    qint64 tailRows = 5'000;    ///< The newest rows, which every refresh counts again.
    qint64 mostTallies = 250'000;
    qint64 mostClaims = 100'000; ///< That have a tally each, shared out among the slices.
};

/// Makes a summary and keeps it fresh. Its calls block, and all must come from the thread of their store.
class SummaryCounter {
public:
    using Progress = std::function<void(const Summary&)>;

    SummaryCounter(Filter scope, Duration grain, CountSizes sizes = {});

    const Summary& summary() const { return m_summary; }

    /// Counts everything, newest first, with a second connection for as long as that takes.
    /// `progress` is called after each slice, by either thread but never by both at once.
    Result<> countAll(Surveyor& store, const Progress& progress = {});
    /// The same, where no run of the scope lies outside these spans, highest first. It cannot be refreshed afterwards.
    Result<> countWithin(Surveyor& store, const QList<IdSpan>& spans);
    /// Counts the newest rows again, and looks at what became of the known pending ones.
    Result<> refresh(Surveyor& store);
    /// Counts the stalest part again, so that deletes and late changes appear.
    Result<> recountOldest(Surveyor& store);
    /// Takes in a repair that changed these rows.
    Result<> noteChanged(Surveyor& store, const QList<qint64>& ids);

private:
    Result<> countAfresh(Surveyor& store, const Progress& progress);
    Result<> judgeClaimsAgain(Surveyor& store);
    CountQuery queryFor(IdSpan ids, qsizetype parts, bool splitByWorkflow) const;
    /// For the slice at that index, which is told from the others by time if not by its ids.
    CountQuery sliceQuery(qsizetype index, IdSpan ids, qsizetype parts, bool splitByWorkflow) const;
    Instant tailStartAt(Instant now) const;
    /// Whether counting it anew at each refresh would cost too much.
    bool isLarge(const Slice& slice) const;
    /// Whether a refresh looks at what became of this claim.
    bool follows(const Slice& slice, const Tally& claim) const;
    Result<Summary> countSpans(Surveyor& store, const QList<IdSpan>& spans, Instant now,
                               const Progress& progress) const;
    Result<> recountSlice(Surveyor& store, qsizetype index);
    Result<> setTailApart(Surveyor& store);
    Result<> refreshTail(Surveyor& store);
    Result<> refreshClaims(Surveyor& store);
    Result<> countOutsideRows(Surveyor& store, Summary& summary) const;

    CountSizes m_sizes;
    Summary m_summary;
    bool m_hasIds = true;
    bool m_lacksTail = false; ///< It is set apart only for the first refresh, so that opening takes one scan.
    /// A large ledger with no ids has two slices: from this instant on, and all the rest.
    std::optional<Instant> m_tailStart;
};

} // namespace ledgerdesk
