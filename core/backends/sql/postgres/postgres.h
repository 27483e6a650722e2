#pragma once

#include "core/backends/sql/engine/catalogue.h"
#include "core/backends/sql/engine/driver.h"

namespace ledgerdesk {

const Driver& postgresDriver();
const Dialect& postgresDialect();
const Catalogue& postgresCatalogue();

} // namespace ledgerdesk
