#include "core/service/stores.h"

#include "core/backends/backends.h"
#include "core/n8n/n8n_holders.h"

namespace ledgerdesk {

Opener openerWith(const std::stop_token& stop)
{
    return {[](const Ledger& ledger, const Opener& opener) {
                return backendFor(ledger.definition.address.engine).makeStore(ledger, opener);
            },
            [](const Ledger& ledger) -> std::unique_ptr<Holders> { return std::make_unique<N8nHolders>(ledger); },
            stop};
}

} // namespace ledgerdesk
