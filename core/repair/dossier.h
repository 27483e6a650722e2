#pragma once

#include "core/repair/clues.h"
#include "core/repair/history.h"

namespace ledgerdesk {

/// All that is known of one run.
struct Dossier {
    Standing standing;
    History history;
    Clues clues;
};

Result<Dossier> readDossier(Store& store, const Run& run);

struct Moment {
    Instant at;
    QString text; ///< Masked and printable, and possibly of two lines.
};

/// What happened to the run, to the other rows of its key and in its repairs. Newest first.
QList<Moment> timelineOf(const Dossier& dossier);

} // namespace ledgerdesk
