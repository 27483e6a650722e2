#pragma once

#include "core/model/figures.h"
#include "core/model/workflow_data.h"
#include "core/store/reader.h"

#include <functional>
#include <optional>
#include <stop_token>

namespace ledgerdesk {

Result<EntryList> readEntries(const WorkflowData& workflowData, const EntryQuery& query, const Opener& opener);

/// The entry as it is now, with its whole value. Nothing if it has gone.
Result<std::optional<Entry>> readAgain(const WorkflowData& workflowData, const Entry& entry, const Opener& opener);

/// The ids of a mapping table that are in more than one of its rows, each with how many.
Result<QList<Frequent>> mappedTwice(const Ledger& mappings, const Opener& opener);

} // namespace ledgerdesk
