#include "core/backends/sql/engine/driver.h"

#include "core/model/verdict.h"

#include <QSqlDatabase>
#include <QSqlError>
#include <QVariant>

namespace ledgerdesk {

Result<> Driver::open(QSqlDatabase& database, const Address& address) const
{
    return database.open() ? Result<>() : fail(explain(database.lastError(), address));
}

Result<> Driver::tunnel(QSqlDatabase& /*database*/, const Address& /*address*/, const std::stop_token& /*stop*/) const
{
    return {};
}

Cell Driver::cell(const QVariant& value) const
{
    return value.isNull() ? Cell() : Cell::ofText(value.toString());
}

} // namespace ledgerdesk
