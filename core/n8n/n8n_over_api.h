#pragma once

#include "core/model/address.h"
#include "core/n8n/n8n_source.h"

namespace ledgerdesk {

/// n8n by its public API, which has all that its database has but the histories of Remove Duplicates.
std::unique_ptr<N8nSource> n8nOverApi(const Address& address, const std::stop_token& stop);

} // namespace ledgerdesk
