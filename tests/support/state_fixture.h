#pragma once

#include "tests/support/database.h"

namespace ledgerdesk {

/// Beside the ledger: `workflow_state` with an entry of each kind, `workflow_locks` and `id_mappings`.
void addStateTables(const Database& db);
QString stateValue(const Database& db, const QString& key);

} // namespace ledgerdesk
