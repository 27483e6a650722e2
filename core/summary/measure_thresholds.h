#pragma once

#include "core/model/summary.h"
#include "core/store/surveyor.h"

#include <QSet>

#include <thread>

namespace ledgerdesk {

/// How many of the newest rows are read on opening.
inline constexpr qint64 recentRuns = 1000;

/// From those rows alone, and so complete only for a small ledger.
Thresholds thresholdsOfRecent(Surveyor& store, const Runs& recent);

/// Measures each workflow on its own done runs, from the newest back, and no further than it is asked to.
class ThresholdMeter {
public:
    /// Going on from those, unless they are complete.
    explicit ThresholdMeter(const Thresholds& known) : m_start(known), m_known(known) {}

    /// Those that are measured so far.
    const Thresholds& thresholds() const { return m_known; }
    bool isRightFor(const QSet<QString>& workflows) const { return m_known.complete || m_measured.contains(workflows); }

    /// Until those workflows are right, or by default all, and has the store go by the result. `whole` knows where
    /// each workflow's done runs lie, which spares a scan.
    Result<> measure(Surveyor& store, const std::optional<QSet<QString>>& workflows = {},
                     const Summary* whole = nullptr);
    /// As far as takes no scan of a ledger with ids.
    Result<> measureNewest(Surveyor& store);

private:
    Result<> begin(Surveyor& store, const Summary* whole);
    Result<> measureNextSpan(Surveyor& store, const Summary* whole);

    Thresholds m_start;
    Thresholds m_known;
    DurationsByWorkflow m_took;
    QSet<QString> m_measured; ///< The workflows that have shown enough.
    std::optional<QList<IdSpan>> m_left;
};

/// Measures the newest runs on a connection of its own, beside a count in that many slices.
/// The meter is not to be touched until the thread has ended. What fails there, it tries again when it is next asked.
std::jthread measureBesideCount(Surveyor& store, ThresholdMeter& meter, qsizetype slices);

/// Has the store go by thresholds that are right for those workflows, or by default for all.
/// `afresh` if the newest rows are to be read again too.
Result<> measureThresholds(Surveyor& store, const std::optional<QSet<QString>>& workflows = {}, bool afresh = false);

/// The same, as far as it takes to tell which of the runs that match the filter are stuck.
Result<> measureThresholdsFor(Surveyor& store, const Filter& filter, bool afresh = false);

} // namespace ledgerdesk
