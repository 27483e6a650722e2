#pragma once

#include "core/ledger/audit.h"
#include "core/ledger/ledger.h"
#include "core/store/queries.h"

namespace ledgerdesk {

// What a store is told to change.

/// What to do to the rows of a batch.
struct Edit {
    qsizetype target = 0; ///< Its place in the batch.
    qint64 number = 0;
    qint64 undoesNumber = 0;
    // With neither of these, the repair's header says what is done.
    std::optional<Image> restore;      ///< For undo.
    QList<Assignment> assignments;     ///< To the row, or of a new one if there is none.
    Instant restoreFrom;               ///< When `restore` was taken.
    std::optional<Duration> threshold; ///< Its workflow's, for the audit.
    bool renumbered = false;           ///< `restore` lacks its id, which has passed to another row.
};

/// A batch's rows while they are held.
struct Held {
    QList<Standing> standings;
    Instant now;          ///< By the database's clock.
    AuditEntries history; ///< For an undo, that of the batch's keys, without images.
};

struct Batch {
    RepairHeader header;
    QList<RunRef> targets;
    std::function<QList<Edit>(const Held&)> decide;
    /// Called with each changed row before anything is committed. An error takes the whole batch back.
    std::function<Result<>(const Edit&, const std::optional<Run>& after, Instant now)> verify;
    bool deletes = false; ///< The edited rows.

    Purpose purpose() const;
    AuditQuery historyQuery() const;
};

/// What a repair would be like here.
struct Readiness {
    QString statement; ///< What would be sent, for people to read.
    bool hasTriggers = false;
    bool mayInsert = true;

    QStringList cautions;
};

/// One row of a repair, to show its statement by.
struct Example {
    RunRef run;
    QList<Assignment> assignments;
    // For an undo. Either is absent where there is no row.
    std::optional<Image> current;
    std::optional<Image> restore;
};

/// What a release or a mark writes, unless it deletes.
QList<Assignment> assignmentsOf(const Ledger& ledger, const RepairHeader& header);

/// One of `before` and `after` may be null.
AuditEntry auditEntryOf(const Ledger& ledger, const RepairHeader& header, const Edit& edit, const Run* before,
                        const Run* after, Instant now);

/// Says so if one of the run's values was too long to read.
QString whyCutShort(const Ledger& ledger, const Run& run);

} // namespace ledgerdesk
