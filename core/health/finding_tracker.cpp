#include "core/health/finding_tracker.h"

#include "core/base/text.h"

#include <QSet>

namespace ledgerdesk {

namespace {

Finding findingOf(const Error& error)
{
    return {.id = "unreadable",
            .severity = Severity::Error,
            .message = tr("The ledger cannot be read."),
            .evidence = {error.message},
            .check = tr("the ledger")};
}

/// Those of one id as one, since their wording changes with their counts.
QMap<QString, Finding> byId(const Findings& findings)
{
    QMap<QString, Finding> merged;
    for (const Finding& finding : findings) {
        if (finding.severity == Severity::Note)
            continue;
        const qint64 earlier = merged.value(finding.id).size.value_or(0);
        merged[finding.id] = merged.value(finding.id, finding);
        merged[finding.id].size = earlier + finding.size.value_or(std::max<qint64>(finding.evidence.size(), 1));
    }
    return merged;
}

bool hasGrownMarkedly(qint64 before, qint64 now)
{
    return now >= before * 2 && now >= before + 5;
}

} // namespace

FindingChanges FindingTracker::note(const Result<Findings>& round)
{
    using enum FindingChange::Kind;
    const Findings findings = round ? *round : Findings{findingOf(round.error())};
    QSet<QString> unchecked;
    for (const Finding& finding : findings) {
        if (finding.id == Finding().id || finding.id == "n8n-unreadable")
            unchecked << finding.check;
    }

    FindingChanges changes;
    const QMap<QString, Finding> present = byId(findings);
    for (Finding finding : present) {
        const qint64 before = m_known.value(finding.id).size.value_or(0);
        if (!m_known.contains(finding.id) || hasGrownMarkedly(before, *finding.size))
            changes << FindingChange{m_known.contains(finding.id) ? Grew : Appeared, finding, before};
        else
            finding.size = std::min(before, *finding.size);
        m_known[finding.id] = finding;
    }
    std::ranges::stable_sort(changes, {}, [](const FindingChange& change) { return change.finding.severity; });
    for (const Finding& known : round ? m_known.values() : Findings()) {
        if (!present.contains(known.id) && !unchecked.contains(known.check))
            changes << FindingChange{Cleared, m_known.take(known.id)};
    }
    return changes;
}

} // namespace ledgerdesk
