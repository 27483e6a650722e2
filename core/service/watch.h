#pragma once

#include "core/model/definition.h"
#include "core/model/finding_change.h"

#include <stop_token>

namespace ledgerdesk {

/// One of several ledgers that a command is about.
struct NamedLedger {
    QString name;
    /// Asked for each round, so that a changed ledger file is obeyed.
    std::function<Result<Definition>()> definition;
};

/// Checks a ledger round after round until it is stopped, and hands over the changes of each round that has any.
/// A slow ledger is checked less often, and so is one whose password fails.
void watchLedger(const NamedLedger& ledger, Duration every, const Zone& zone, const std::stop_token& stop,
                 const std::function<void(const FindingChanges&)>& announce);

} // namespace ledgerdesk
