#pragma once

#include "core/model/definition.h"

namespace ledgerdesk {

/// Writes a demo ledger, with its mapping and answers, to a SQLite file that must not exist yet.
Result<> writeDemo(const QString& path, Instant now = localNow());

/// The demo that opens when nothing else is asked for. It lives in the cache folder.
Definition builtInDemo();

/// Writes that demo, unless it was written within the hour.
Result<> freshenBuiltInDemo();

} // namespace ledgerdesk
