#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

/// Something beyond the ledger that bears on whether a run's worker is gone, or its work was done.
struct Clue {
    QString title;
    QString text; ///< Masked, and possibly of several lines.
    QString link;
    bool suggestsEffect = false;

    /// In a few words.
    QString gist() const { return title + ": " + text.section('\n', 0, 0).section(", in ", 0, 0); }
};

using Clues = QList<Clue>;

/// For each standing: what n8n says of its holder, its rows in related tables, and its links. A source that cannot be
/// read says so. Where an execution ended is read only for the first few.
Result<QList<Clues>> gatherClues(Store& store, const QList<Standing>& standings);

/// In a word or two, for a list: "crashed", "retry running". Empty if n8n was not asked.
QString holderLabel(const Run& run);

} // namespace ledgerdesk
