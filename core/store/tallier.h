#pragma once

#include "core/model/ledger.h"
#include "core/model/tally.h"

#include <QHash>

namespace ledgerdesk {

/// Adds single runs to a slice. A claim gets a tally to itself, until there are too many.
class Tallier {
public:
    Tallier(const Ledger& ledger, Slice& slice, qint64 mostClaims);

    void add(const Run& run, Instant bucket);
    int indexOf(const QString& workflow) { return m_slice.indexOf(workflow, m_workflows); }

private:
    /// Into a tally of its like, if there is one.
    void fold(QList<Tally>& tallies, const Tally& tally);

    Slice& m_slice;
    Thresholds m_thresholds;
    qint64 m_mostClaims;
    bool m_byIdentity;
    QHash<QString, int> m_workflows;
    QHash<std::pair<qint64, qint64>, qsizetype> m_folded;
};

} // namespace ledgerdesk
