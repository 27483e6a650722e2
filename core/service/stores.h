#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

// Only for this layer: the window and the commands cannot see what it includes.

/// Joins each backend's store to the ledger's n8n.
Opener openerWith(const std::stop_token& stop = {});

inline std::unique_ptr<Store> makeStore(const Ledger& ledger, const std::stop_token& stop = {})
{
    return openStore(ledger, openerWith(stop));
}

} // namespace ledgerdesk
