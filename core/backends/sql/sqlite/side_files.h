#pragma once

#include "core/backends/sql/engine/driver.h"

struct sqlite3;

// Whoever first opens a database in WAL mode creates its -wal and -shm files, and owns them. If the worker cannot write
// those, it fails.

namespace ledgerdesk {

/// From now on SQLite creates them only where whoever may write the database may write them too.
void guardSideFiles();

/// Whether the database lacks them, so that all of its content is in the one file.
bool lacksSideFiles(const QString& path);

/// For a database that was opened as immutable: holds the lock that keeps a worker from removing its -wal file, and
/// has the link watch for changes. False if a worker is in the way just now.
bool watchImmutable(sqlite3* database, const QString& path, ConnectionInfo& info);

} // namespace ledgerdesk
