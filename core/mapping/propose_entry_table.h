#pragma once

#include "core/mapping/sample.h"
#include "core/model/workflow_data.h"

namespace ledgerdesk {

std::optional<EntryTableShape> proposeEntryTable(const Sample& sample, Instant now);

} // namespace ledgerdesk
