#pragma once

#include "core/backends/sql/engine/driver.h"

namespace ledgerdesk {

/// For a CSV file or n8n's API: reads a Copy, which all connections share and which is made anew once it is outdated.
const Driver& copyDriver();

} // namespace ledgerdesk
