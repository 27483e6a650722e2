#pragma once

#include "core/backends/sql/engine/catalogue.h"
#include "core/backends/sql/engine/qt_driver.h"

namespace ledgerdesk {

const QtDriver& sqliteDriver();
const Dialect& sqliteDialect();
const Catalogue& sqliteCatalogue();

} // namespace ledgerdesk
