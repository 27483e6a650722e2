#pragma once

#include "core/session/session.h"
#include "ui/ledger/save_dialog.h"

namespace ledgerdesk {

// The files that can be made of an open ledger.

/// A filter and its range, for a dialog.
QString inWords(const Filter& filter, const Zone& zone);

Saving runsExport(const Session& session, const Filter& filter);
Saving auditExport(const Session& session, const Filter& filter);
Saving report(const Session& session);

} // namespace ledgerdesk
