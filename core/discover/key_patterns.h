#pragma once

#include "core/discover/open.h"

namespace ledgerdesk {

// Discovery on Redis, where a pattern of keys stands for a table.

/// The patterns that the keys fall into, those that look most like ledgers first.
Result<QList<Candidate>> listPatterns(const Address& address, const std::stop_token& stop);

/// The table and the mapping of the definition's pattern, from a sample of its keys.
Result<Ledger> describePattern(Definition definition, const OpenOptions& options);

} // namespace ledgerdesk
