#pragma once

#include "core/model/run.h"

namespace ledgerdesk {

/// Something beyond the ledger that bears on whether a run's worker is gone, or its work was done.
struct Evidence {
    QString title;
    QString text; ///< Masked, and possibly of several lines.
    QString link;
    bool suggestsEffect = false;

    /// In a few words.
    QString gist() const { return title + ": " + text.section('\n', 0, 0).section(", in ", 0, 0); }
    bool operator==(const Evidence&) const = default;
};

/// In a word or two, for a list: "crashed", "retry running". Empty if n8n was not asked.
QString holderLabel(const Run& run);

QString labelOf(Execution::Status status);

} // namespace ledgerdesk
