#pragma once

#include "core/backends/sql/engine/link.h"

#include <chrono>
#include <memory>

// Connecting takes several round trips, so a link that one piece of work is done with waits half a minute for the next.

namespace ledgerdesk {

/// A server's clock, and when its answer came.
struct ClockReading {
    Instant time;
    std::chrono::steady_clock::time_point readAt = std::chrono::steady_clock::now();
};

/// A link, and what is known of its session.
struct OpenLink {
    std::shared_ptr<Link> link;
    ConnectionInfo info;
    std::optional<ClockReading> clock;
};

/// What a link can be used for.
struct LinkUse {
    Address address;
    Access access = Access::Read;

    bool operator==(const LinkUse&) const = default;
};

/// Links are kept only while some result of this lives, and are closed when the last has gone.
std::shared_ptr<void> keepSpareLinks();

bool areSpareLinksKept();

/// Closes it if none are being kept.
void offerSpareLink(const LinkUse& use, OpenLink link);

std::optional<OpenLink> takeSpareLink(const LinkUse& use);

/// For when one has turned out to be dead, as the others will be.
void dropSpareLinks(const Address& address);

} // namespace ledgerdesk
