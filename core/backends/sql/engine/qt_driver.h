#pragma once

#include "core/backends/sql/engine/driver.h"

class QSqlDatabase;
class QSqlError;
class QVariant;

namespace ledgerdesk {

/// An engine that is reached through one of Qt's plugins. See Link for what open() and start() promise.
class QtDriver : public Driver {
public:
    Result<std::shared_ptr<Link>> linkTo(const Address& address, const std::stop_token& stop) const final;

    virtual QString plugin() const = 0;
    virtual Result<> configure(QSqlDatabase& database, const Address& address) const = 0;
    virtual Result<> tunnel(QSqlDatabase& database, const Address& address, const std::stop_token& stop) const;
    virtual Result<> open(QSqlDatabase& database, const Address& address) const;
    virtual std::optional<int> socketOf(const QSqlDatabase& /*database*/) const { return std::nullopt; }
    virtual Result<ConnectionInfo> start(SqlSession& connection, QSqlDatabase& database, Access access) const = 0;
    virtual Error explain(const QSqlError& error, const Address& address) const = 0;
    virtual Cell cell(const QVariant& value) const;
};

} // namespace ledgerdesk
