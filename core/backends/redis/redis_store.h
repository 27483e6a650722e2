#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

std::unique_ptr<Store> makeRedisStore(const Ledger& ledger, const Opener& opener);

} // namespace ledgerdesk
