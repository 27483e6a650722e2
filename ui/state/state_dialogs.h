#pragma once

#include "core/model/repair_request.h"

namespace ledgerdesk {

// Each asks what a repair needs to know, and hands it on to be previewed.

using TakeIntent = std::function<void(const RepairIntent&)>;

void askForValue(const Ledger& table, const Entry& entry, Secrets secrets, QWidget* parent, const TakeIntent& take);
void askForImport(const Ledger& ledger, const Entry& list, QWidget* parent, const TakeIntent& take);
void askForPurge(const WorkflowData& workflowData, const std::optional<QString>& workflow, QWidget* parent,
                 const TakeIntent& take);

} // namespace ledgerdesk
