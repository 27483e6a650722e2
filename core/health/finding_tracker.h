#pragma once

#include "core/base/result.h"
#include "core/model/finding_change.h"

#include <QMap>

namespace ledgerdesk {

/// Follows one ledger's findings from round to round, and says what is news. Notes are none.
class FindingTracker {
public:
    /// That the ledger cannot be read is a finding, and what could not be checked has not cleared.
    FindingChanges note(const Result<Findings>& round);

private:
    QMap<QString, Finding> m_known; ///< By id. Each has the least size that it has had since it was last announced.
};

} // namespace ledgerdesk
