#pragma once

#include <memory>

namespace ledgerdesk {

/// While one lives, a connection that one piece of work is done with serves the next.
class ConnectionReuse {
public:
    ConnectionReuse();

private:
    std::shared_ptr<void> m_links;
};

} // namespace ledgerdesk
