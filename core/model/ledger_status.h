#pragma once

#include "core/model/figures.h"
#include "core/model/incident.h"

namespace ledgerdesk {

/// How a ledger is doing, for a list of several.
struct LedgerStatus {
    Counts total;
    QList<WorkflowCounts> workflows;
    QList<qint64> stuckIds;               ///< In order.
    std::optional<Duration> longestStuck; ///< How long the oldest stuck claim has been silent.
    Totals stuckMoney;
    qint64 openIncidents = 0;
    Pile owed;          ///< Released keys that have yet to be done.
    qint64 overdue = 0; ///< Of those.
    qint64 doubts = 0;
    QString whyUnsure; ///< Empty unless the figures rest on a doubt.
};

/// The worst first.
enum class Trouble { Stuck, Overdue, Unreadable, Unsure, Owed, NotReadYet, None };

/// `status` is absent until the ledger has been tried.
Trouble troubleOf(const std::optional<Result<LedgerStatus>>& status);

/// Among ledgers with the same trouble, more of it is worse.
bool isWorse(const std::optional<Result<LedgerStatus>>& one, const std::optional<Result<LedgerStatus>>& other);

} // namespace ledgerdesk
