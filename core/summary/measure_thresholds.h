#pragma once

#include "core/store/surveyor.h"

#include <QSet>

namespace ledgerdesk {

/// How many of the newest rows are read on opening.
inline constexpr qint64 recentRuns = 1000;

/// From those rows alone, and so complete only for a small ledger.
Thresholds thresholdsOfRecent(Surveyor& store, const Runs& recent);

struct ThresholdQuery {
    std::optional<QSet<QString>> workflows; ///< Only these need be right. By default, all.
    const Summary* whole = nullptr;         ///< Knows where each workflow's done runs lie, which spares a scan.
    bool afresh = false;                    ///< The newest rows are read again too.
};

/// Measures each workflow on its own done runs, wherever they lie, and has the store go by the result.
Result<Thresholds> measureThresholds(Surveyor& store, const ThresholdQuery& query = {});

/// The same, as far as it takes to tell which of the runs that match the filter are stuck.
Result<> measureThresholdsFor(Surveyor& store, const Filter& filter, bool afresh = false);

} // namespace ledgerdesk
