#pragma once

#include "core/backends/sql/engine/catalogue.h"
#include "core/backends/sql/engine/driver.h"

namespace ledgerdesk {

const Driver& sqliteDriver();
const Dialect& sqliteDialect();
const Catalogue& sqliteCatalogue();

} // namespace ledgerdesk
