#pragma once

#include "core/model/entry.h"
#include "core/n8n/n8n_source.h"

#include <stop_token>

namespace ledgerdesk {

/// Each member of each workflow's static data.
Entries staticDataOf(const QList<N8nWorkflow>& workflows, const Integrations& integrations, Instant now);
/// Alarming if it is nearly full.
Entries entriesOf(const QList<DedupeHistory>& histories, const QList<N8nWorkflow>& workflows);

/// Those, and the Data Tables.
Result<Entries> readN8nEntries(const Integrations& integrations, Instant now, const std::stop_token& stop);

} // namespace ledgerdesk
