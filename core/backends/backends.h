#pragma once

#include "core/store/backend.h"

namespace ledgerdesk {

const Backend& backendFor(Engine engine);

} // namespace ledgerdesk
