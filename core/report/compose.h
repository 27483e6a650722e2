#pragma once

#include "core/model/document.h"
#include "core/model/workflow_data.h"
#include "core/store/surveyor.h"

namespace ledgerdesk {

/// `whole` is the summary of the whole ledger. `progress` is told what is being read.
Result<Document> composeReport(Surveyor& store, const Summary& whole, const WorkflowData& workflowData,
                               const ReportRequest& request, const std::function<void(const QString&)>& progress);

} // namespace ledgerdesk
