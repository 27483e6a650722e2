#pragma once

#include "core/base/result.h"
#include "core/ledger/audit.h"

namespace ledgerdesk {

/// With a fresh id, and this computer's user and name. Refuses a missing reason.
Result<RepairHeader> newHeader(Action action, const QString& reason);

} // namespace ledgerdesk
