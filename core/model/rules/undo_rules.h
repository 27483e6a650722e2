#pragma once

#include "core/model/change.h"
#include "core/model/ledger.h"
#include "core/model/verdict.h"

#include <QSet>

namespace ledgerdesk {

/// Judges whether entries can be taken back, given the audit of their keys.
class UndoJudge {
public:
    UndoJudge(const Ledger& ledger, const QString& repair, const AuditEntries& history);

    /// Whether the row is still as the entry left it, and nothing has happened to its key since.
    Verdict judge(const AuditEntry& entry, const CurrentRun& current) const;
    /// Whether the entry's row is gone, and another has its id.
    bool needsNewId(const AuditEntry& entry, const CurrentRun& current) const;

private:
    Reason obstacleTo(const AuditEntry& entry, const CurrentRun& current) const;

    const Ledger& m_ledger;
    QSet<qint64> m_undone;
    QHash<QString, Instant> m_lastRepaired; ///< By some other repair that still stands.
};

/// What to write back: the row as it was, less any duplicates that have been counted since. Nothing if there was no
/// row.
std::optional<RowSnapshot> snapshotToRestore(const Ledger& ledger, const AuditEntry& entry);

/// The columns of `snapshot` in which the row differs, other than generated ones.
QStringList differences(const Ledger& ledger, const RowSnapshot& snapshot, const Row& row);

} // namespace ledgerdesk
