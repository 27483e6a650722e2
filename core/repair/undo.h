#pragma once

#include "core/repair/plan.h"

namespace ledgerdesk {

/// Plans to take back a whole repair, or what it did to the runs with these keys.
Result<Plan> planUndo(Store& store, const QString& repair, const QStringList& keys = {});

/// The entries of `repair` that these steps take back, by number. A plan holds no rows, so they are read when needed.
Result<QHash<qint64, AuditEntry>> entriesUndoneBy(Store& store, const QString& repair, const QList<Step>& steps);

/// Judges whether entries can be taken back, given the audit of their keys.
class UndoJudge {
public:
    UndoJudge(const Ledger& ledger, const QString& repair, const AuditEntries& history);

    /// Whether the row is still as the entry left it, and nothing has happened to its key since.
    Verdict judge(const AuditEntry& entry, const Standing& standing) const;
    /// Whether the entry's row is gone, and another has its id.
    bool needsNewId(const AuditEntry& entry, const Standing& standing) const;

private:
    Reason obstacleTo(const AuditEntry& entry, const Standing& standing) const;

    const Ledger& m_ledger;
    QSet<qint64> m_undone;
    QHash<QString, Instant> m_lastRepaired; ///< By some other repair that still stands.
};

/// What to write back: the row as it was, less any duplicates that have been counted since. Nothing if there was no
/// row.
std::optional<Image> imageToRestore(const Ledger& ledger, const AuditEntry& entry);

/// The columns of `image` in which the row differs, other than generated ones.
QStringList differences(const Ledger& ledger, const Image& image, const Row& row);

} // namespace ledgerdesk
