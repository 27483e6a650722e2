#pragma once

#include "tests/support/database.h"

namespace ledgerdesk {

// What released versions stored. See tests/stored/README.md.

/// Of a file under tests/stored.
QString samplePath(const QString& name);

/// The whole database as SQL, from the engine's own tool.
QString dumpOf(const Database& db);
void restoreDump(const Database& db, const QString& path);

/// Puts the sample's ledger files, layouts and preferences in the configuration folder. With no sample, empties it.
void restoreConfiguration(const QString& folder);

} // namespace ledgerdesk
