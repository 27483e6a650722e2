#pragma once

#include "core/model/workflow_data.h"
#include "core/store/reader.h"

namespace ledgerdesk {

/// A table at a time, newest first. If this role may not read the ledger's own audit, that error comes last. That of a
/// table of entries is passed over.
Result<> eachAuditPage(const OpenDatabase& database, const Opener& opener, const AuditQuery& query,
                       const std::function<Result<>(Reader&, const AuditEntries&)>& take);

/// The table whose audit has this repair; if none has, the first.
Result<Ledger> tableOfRepair(const OpenDatabase& database, const Opener& opener, const QString& repair);

} // namespace ledgerdesk
