#pragma once

#include "core/backends/sql/engine/link.h"

#include <memory>

namespace ledgerdesk {

/// As an address's database, one that has no file. No path that a user gives is left relative, so none is taken for it.
inline constexpr QLatin1StringView inMemory(":memory:");

/// What a locking read in a writing transaction holds. Gaps are where new rows would go.
enum class Locks { Rows, Gaps };

/// How one engine is connected to.
class Driver {
public:
    virtual ~Driver() = default;

    /// One that is not yet open, and leads through any tunnel under the TLS that it would have had without.
    virtual Result<std::shared_ptr<Link>> linkTo(const Address& address, const std::stop_token& stop) const = 0;
    /// Whether a session that has read can go on to write, and the other way round.
    virtual bool sharesSessions() const { return false; }

    /// Begins a read-only snapshot, or a transaction that gives up on locks quickly.
    virtual QString begin(Access access, Locks locks) const = 0;
    /// A query made read-only, where the session as a whole cannot be.
    virtual QString readOnly(const QString& query) const { return query; }
};

} // namespace ledgerdesk
