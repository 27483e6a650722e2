#pragma once

#include "core/store/store.h"
#include "core/summary/figures.h"

namespace ledgerdesk {

/// What a summary alone says of some runs.
struct Overview {
    Figures figures;
    QList<WorkflowCounts> workflows;
    QMap<AgeBand, qint64> claimsByAge;
};

/// `summary` must answer the filter: see summaryFor().
Overview overviewOf(const Summary& summary, const Filter& filter, const Zone& zone);

/// "2,000 in sync-crm" for the first few, and then how many are in the rest.
QStringList describeStuck(const QList<WorkflowCounts>& workflows);

/// The head of a ranking, which takes a scan.
struct Ranking {
    QList<Frequent> top;
    qint64 leftOut = 0; ///< Failed runs with rarer errors.
};

Result<Ranking> mostDuplicatedKeys(Store& store, const Summary& whole, const Filter& filter, qsizetype limit);
/// Each as a pattern for Filter::error. Errors that differ only in ids, long numbers or secrets count as one.
Result<Ranking> commonestErrors(Store& store, const Summary& whole, const Filter& filter, qsizetype limit);

} // namespace ledgerdesk
