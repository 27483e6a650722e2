#include "core/service/connection_reuse.h"

#include "core/backends/sql/spare_links.h"

namespace ledgerdesk {

ConnectionReuse::ConnectionReuse() : m_links(keepSpareLinks()) {}

} // namespace ledgerdesk
