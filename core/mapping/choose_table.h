#pragma once

#include "core/model/ledger.h"
#include "core/model/open_request.h"

namespace ledgerdesk {

/// The one that looks like a ledger, or else an error that lists them.
Result<Table> chooseTable(const Address& address, QList<Candidate> candidates);

/// Finds the columns by which a linked n8n is asked.
void settleN8n(Ledger& ledger);

} // namespace ledgerdesk
