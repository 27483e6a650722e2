#pragma once

#include "core/ledger/filter.h"

namespace ledgerdesk {

/// A note needs no attention: it does not change the exit status.
enum class Severity { Error, Warning, Note };
constexpr auto names(Severity)
{
    return std::array{"error", "warning", "note"};
}

enum class Problem {
    NoUniqueKey,
    StuckClaims,
    WorkflowStopped,
    SilentHolders,
    DuplicateRate,
    FailureRate,
    DeliveryKeys,
    BrokenKeys,
    TwinKeys,
    LooseCollation,
    CutKeys,
    UnknownStates,
    FutureTimes,
    LowThreshold,
    MovingClaimTime,
    HiddenRows,
    Size,
    MissingIndex,
    NotChecked,
    N8nUnreadable,
    SeenList,
    UnguardedClaim,
    CommaParameters,
    DataTableLock,
    HistoryFull,
    LargeValues,
    ClearSecrets,
    MappedTwice,
};
constexpr auto names(Problem)
{
    return std::array{"no-unique-key",  "stuck-claims",    "workflow-stopped",  "silent-holders",
                      "duplicate-rate", "failure-rate",    "delivery-keys",     "broken-keys",
                      "twin-keys",      "loose-collation", "cut-keys",          "unknown-states",
                      "future-times",   "low-threshold",   "moving-claim-time", "hidden-rows",
                      "size",           "missing-index",   "not-checked",       "n8n-unreadable",
                      "seen-list",      "unguarded-claim", "comma-parameters",  "data-table-lock",
                      "history-full",   "large-values",    "clear-secrets",     "mapped-twice"};
}

struct Finding {
    Problem problem = Problem::NotChecked;
    Severity severity = Severity::Warning;
    QString message;      ///< One sentence.
    QStringList evidence; ///< A line each.
    QString why;
    QString fix;
    QString sql;
    std::optional<Filter> runs; ///< Those that it is about.

    /// The first lines of the evidence, and then how many were left out.
    QStringList shownEvidence(qsizetype most = 10) const;
};

using Findings = QList<Finding>;

QString labelOf(Severity severity);
bool needsAttention(const Findings& findings);
/// "2 findings need attention"
QString verdictOn(const Findings& findings);

} // namespace ledgerdesk
