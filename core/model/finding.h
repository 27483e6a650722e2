#pragma once

#include "core/model/filter.h"

namespace ledgerdesk {

/// A note needs no attention: it does not change the exit status.
enum class Severity { Error, Warning, Note };
constexpr auto names(Severity)
{
    return std::array{"error", "warning", "note"};
}

struct Finding {
    QString id = QStringLiteral("not-checked"); ///< As the manual lists it.
    Severity severity = Severity::Warning;
    QString message;      ///< One sentence.
    QStringList evidence; ///< A line each.
    QString why;
    QString fix;
    QString sql;
    std::optional<Filter> runs; ///< Those that it is about.
    std::optional<qint64> size; ///< How many runs or keys, where that is not one for each line of the evidence.
    QString check;              ///< The subject of the check that found it, or could not be made.

    /// The first lines of the evidence, and then how many were left out.
    QStringList shownEvidence(qsizetype most = 10) const;
};

using Findings = QList<Finding>;

QString labelOf(Severity severity);
bool needsAttention(const Findings& findings);
/// "2 findings need attention"
QString verdictOn(const Findings& findings);

struct Health {
    Findings findings; ///< Gravest first.
    QString size;      ///< Of the ledger, and how fast it grows.
    int checksDone = 0;
    int checks = 0;
    QString checking; ///< What is being looked at; empty at the end.
};

} // namespace ledgerdesk
