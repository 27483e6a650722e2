#pragma once

#include "core/store/backend.h"

namespace ledgerdesk {

const Backend& sqlBackend();

} // namespace ledgerdesk
