#include "core/model/finding_change.h"

#include "core/base/names.h"
#include "core/base/text.h"

namespace ledgerdesk {

QStringList FindingChange::lines() const
{
    const QString start = nameOf(kind).toUpper() + ' ' + finding.id;
    if (kind == Kind::Cleared)
        return {start};
    const QString growth = kind == Kind::Grew ? ' ' + tr("Up from %1.").arg(formatCount(earlierSize)) : QString();
    return QStringList(start + ": " + printable(elided(finding.message, 300)) + growth) +
           textsOf(finding.shownEvidence(3), [](const QString& line) { return "  - " + line; });
}

} // namespace ledgerdesk
