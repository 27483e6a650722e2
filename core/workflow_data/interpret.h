#pragma once

#include "core/model/entry.h"

namespace ledgerdesk {

/// Sets the kind, the size and the remark of an entry whose workflow, key, value and times are set.
void interpret(Entry& entry, const Integrations& integrations, Instant now);

} // namespace ledgerdesk
