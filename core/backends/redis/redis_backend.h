#pragma once

#include "core/store/backend.h"

namespace ledgerdesk {

const Backend& redisBackend();

} // namespace ledgerdesk
