#pragma once

#include "core/backends/sql/copies/copy.h"
#include "core/model/address.h"

#include <stop_token>

namespace ledgerdesk {

/// Reads a sheet's CSV export as one table, named after the file, with its times in ISO 8601. Its clock stands at the
/// time when the file was written, since a claim that was live then says nothing about now.
Result<> copySheet(const Address& address, Copy& copy, const std::stop_token& stop);

} // namespace ledgerdesk
