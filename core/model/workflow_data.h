#pragma once

#include "core/model/entry.h"

namespace ledgerdesk {

/// A table that holds some of a workflow's data other than its runs.
struct EntryTableShape {
    enum class Kind { Values, Locks, Mappings };

    Kind kind = Kind::Values;
    Mapping mapping; ///< The key of an id mapping ends in its two ids, after any columns that say which systems they
                     ///< are in.
    QString valueColumn;
    bool isShared = false; ///< It also holds whatever else its users keep there.
};

/// A table of state, opened as a ledger so that it is read, repaired and audited as one.
struct EntryTable {
    EntryTableShape::Kind kind = EntryTableShape::Kind::Values;
    Ledger ledger;
    bool isShared = false;
};

/// All that the workflows around a ledger remember.
struct WorkflowData {
    Definition definition; ///< Whose n8n may have been found in its own database.
    QList<EntryTable> tables;
    QStringList problems; ///< Tables that could not be opened.

    bool isEmpty() const { return tables.isEmpty() && problems.isEmpty() && !definition.integrations.n8n; }
    QList<Ledger> repairable() const;
    /// For when the password of that ledger's n8n has been found since.
    void useN8nOf(const Definition& ledger);
    /// Whether any entry records when it was written, as a purge needs.
    bool hasAges() const;
    /// One of the linked n8n's Data Tables, as a ledger of its own.
    Definition dataTable(const TableName& rows) const;
};

/// A database as the commands see it that need no ledger.
struct OpenDatabase {
    std::optional<Ledger> ledger;
    WorkflowData workflowData;

    /// Every table that has an audit of its own, the ledger first.
    QList<Ledger> audited() const;
};

/// The table of these entries, if they are all in one that ledgerdesk may change.
Result<Ledger> tableOf(const WorkflowData& workflowData, const Entries& entries);

} // namespace ledgerdesk
