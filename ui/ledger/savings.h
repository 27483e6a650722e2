#pragma once

#include "core/session/session.h"
#include "ui/ledger/save_dialog.h"

namespace ledgerdesk {

// The files that can be made of an open ledger.

Saving runsExport(const Session& session, const Filter& filter);
Saving auditExport(const Session& session, const QString& search);
Saving report(const Session& session);

} // namespace ledgerdesk
