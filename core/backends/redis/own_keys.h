#pragma once

#include "core/model/definition.h"

namespace ledgerdesk {

/// Whether the key is one of this ledger's. Not of its pattern alone: ledgerdesk's own keys and a library's helper
/// locks are left out.
std::function<bool(const QByteArray&)> ownKeysOf(const Definition& definition);

} // namespace ledgerdesk
