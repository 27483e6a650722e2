#pragma once

#include "core/n8n/n8n_database.h"
#include "core/n8n/n8n_over_api.h"

namespace ledgerdesk {

/// It connects when it must.
inline std::unique_ptr<N8nSource> openN8n(const N8nLink& link, const std::stop_token& stop = {})
{
    if (link.address.engine == Engine::N8nApi)
        return n8nOverApi(link.address, stop);
    return std::make_unique<N8nDatabase>(link, stop);
}

} // namespace ledgerdesk
