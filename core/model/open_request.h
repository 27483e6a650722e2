#pragma once

#include "core/model/table.h"

#include <stop_token>

namespace ledgerdesk {

struct Candidate {
    Table table;
    int score = 0;       ///< 0 if it does not look like a ledger.
    QString description; ///< Its key and state, in a few words.

    /// As its users know it.
    QString name() const { return table.dataTable.isEmpty() ? table.name.text() : table.dataTable; }
};

struct OpenOptions {
    /// Reads the state words of the whole table, which takes a scan, and not just those of its newest rows.
    bool allWords = false;
    QStringList moreWords; ///< That a count has come across.
    /// Opens even a table that does not look like a ledger, so that the operator can map it.
    bool anyTable = false;
    std::stop_token stop;
};

} // namespace ledgerdesk
