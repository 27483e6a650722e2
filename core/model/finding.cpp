#include "core/model/finding.h"

#include "core/base/text.h"

namespace ledgerdesk {

QStringList Finding::shownEvidence(qsizetype most) const
{
    QStringList lines =
        textsOf(evidence.mid(0, most), [](const QString& line) { return printable(elided(line, 300)); });
    if (evidence.size() > most)
        lines << tr("and %1 more").arg(formatCount(evidence.size() - most));
    return lines;
}

QString labelOf(Severity severity)
{
    return std::array{tr("Error"), tr("Warning"), tr("Note")}.at(static_cast<size_t>(severity));
}

QString verdictOn(const Findings& findings)
{
    const qint64 serious = findings.size() - std::ranges::count(findings, Severity::Note, &Finding::severity);
    return serious == 0 ? tr("Nothing needs attention")
                        : counted(serious, tr("%1 finding needs attention"), tr("%1 findings need attention"));
}

bool needsAttention(const Findings& findings)
{
    return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity != Severity::Note; });
}

} // namespace ledgerdesk
