#pragma once

#include "core/backends/sql/engine/dialect.h"
#include "core/base/result.h"
#include "core/model/address.h"

#include <stop_token>

namespace ledgerdesk {

/// An open connection, as an engine's own code uses it.
class SqlSession {
public:
    virtual ~SqlSession() = default;

    virtual const Address& address() const = 0;
    virtual const Dialect& dialect() const = 0;
    virtual const std::stop_token& stop() const = 0;
    /// Reads a whole result, which must be of bounded size.
    virtual Result<QList<Row>> query(const QString& sql) = 0;
    /// The same for several that do not depend on each other, in one round trip.
    virtual Result<QList<QList<Row>>> queryAll(const QStringList& queries) = 0;
    /// Returns how many rows the statement matched.
    virtual Result<qint64> exec(const QString& sql) = 0;
};

} // namespace ledgerdesk
