#pragma once

#include "core/repair/plan.h"

namespace ledgerdesk {

struct Outcome {
    enum class Kind {
        NotTried, ///< The repair was cancelled, or stopped by an error, before it got here.
        Changed,
        Refused, ///< Already in the plan.
        Skipped, ///< At apply time.
        Unknown, ///< The connection was lost while committing, and the audit could not be read.
    };
    Kind kind = Kind::NotTried;
    Reason reason = Reason::None;
    QString detail;

    /// For a run that changed, empty unless there is something to report.
    QString why() const;
    bool operator==(const Outcome&) const = default;
};

struct OutcomeGroup {
    Outcome outcome;
    QList<qsizetype> steps;
};

struct Report {
    QString repair;          ///< Its id in the audit.
    QList<Outcome> outcomes; ///< One for each step of the plan.
    std::optional<Error> stoppedBy;

    qint64 count(Outcome::Kind kind) const;
    /// The steps with like outcomes, those that changed first.
    QList<OutcomeGroup> groups() const;
};

using ApplyProgress = std::function<void(qint64 done, qint64 total)>;

/// Applies a plan in short transactions. Each run is held, compared with the plan and judged again before it changes.
/// Fails only for want of a reason: everything else is in the report, since some batches may have been committed.
Result<Report> applyPlan(Store& store, const Plan& plan, const QString& reason, const std::stop_token& stop = {},
                         const ApplyProgress& progress = {});

} // namespace ledgerdesk
