#pragma once

#include "core/model/finding.h"

namespace ledgerdesk {

struct FindingChange {
    enum class Kind { Appeared, Grew, Cleared };

    Kind kind = Kind::Appeared;
    Finding finding; ///< As it last was, if it has cleared.
    qint64 earlierSize = 0;

    /// "NEW stuck-claims: 3 claims are stuck.", and then a few lines of evidence. All are printable.
    QStringList lines() const;
};

constexpr auto names(FindingChange::Kind)
{
    return std::array{"new", "grown", "cleared"};
}

using FindingChanges = QList<FindingChange>;

} // namespace ledgerdesk
