#pragma once

#include "core/backends/sql/engine/catalogue.h"
#include "core/backends/sql/engine/driver.h"

namespace ledgerdesk {

const Driver& mysqlDriver();
const Dialect& mysqlDialect();
const Catalogue& mysqlCatalogue();

} // namespace ledgerdesk
