#pragma once

#include "core/discover/propose_state_table.h"
#include "core/ledger/ledger.h"

namespace ledgerdesk {

/// A table of state, opened as a ledger so that it is read, repaired and audited as one.
struct StateTable {
    StateTableShape::Kind kind = StateTableShape::Kind::Values;
    Ledger ledger;
};

/// All that the workflows around a ledger remember.
struct Memory {
    Definition definition; ///< Whose n8n may have been found in its own database.
    QList<StateTable> tables;
    QStringList troubles; ///< Tables that could not be opened.

    bool isEmpty() const { return tables.isEmpty() && troubles.isEmpty() && !definition.around.n8n; }
    QList<Ledger> repairable() const;
    /// For when the password of that ledger's n8n has been found since.
    void useN8nOf(const Definition& ledger);
    /// Whether any entry records when it was written, as a purge needs.
    bool hasAges() const;
    /// One of the linked n8n's Data Tables, as a ledger of its own.
    Definition dataTable(const TableName& rows) const;
};

/// Looks through the ledger's database, which need not hold a ledger at all. Writes nothing.
Result<Memory> discoverMemory(const Definition& definition, const std::stop_token& stop = {});

} // namespace ledgerdesk
