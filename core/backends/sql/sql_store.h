#pragma once

#include "core/backends/sql/connection.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// A store that reads through this connection. Discovery hands on its own, since making another takes several round
/// trips.
std::unique_ptr<Store> makeSqlStore(const Ledger& ledger, const Opener& opener, std::unique_ptr<Connection> reader);

} // namespace ledgerdesk
