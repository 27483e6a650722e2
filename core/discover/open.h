#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

struct Candidate {
    Table table;
    int score = 0;       ///< 0 if it does not look like a ledger.
    QString description; ///< Its key and state, in a few words.

    /// As its users know it.
    QString name() const { return table.dataTable.isEmpty() ? table.name.text() : table.dataTable; }
};

/// Every table that this role can read, those that look most like ledgers first. Reads only the catalogue.
Result<QList<Candidate>> listTables(const Address& address, const std::stop_token& stop = {});

struct OpenOptions {
    /// Reads the state words of the whole table, which takes a scan, and not just those of its newest rows.
    bool allWords = false;
    QStringList moreWords; ///< That a count has come across.
    /// Opens even a table that does not look like a ledger, so that the operator can map it.
    bool anyTable = false;
    std::stop_token stop;
};

/// Finds the table, and proposes whatever the definition leaves open. Blocks, and writes nothing.
Result<Ledger> openLedger(const Definition& definition, const OpenOptions& options = {});

/// Whether a proposed mapping was made without knowing of some of these words.
bool missedWords(const Ledger& ledger, const QStringList& words);

/// The definition with the opened ledger's table and mapping written into it: what confirming a mapping saves.
Definition confirmed(const Ledger& ledger);

} // namespace ledgerdesk
