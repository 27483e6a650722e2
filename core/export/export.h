#pragma once

#include "core/model/export_request.h"
#include "core/model/workflow_data.h"
#include "core/store/surveyor.h"

namespace ledgerdesk {

// The file appears whole or not at all, and an existing one is replaced only on success.

Result<Exported> exportRuns(Surveyor& store, const ExportRequest& request, const ExportProgress& progress = {});
/// The filter's keys and search are an AuditQuery's, and its range is of when repairs were made.
Result<Exported> exportAudit(const OpenDatabase& database, const Opener& opener, const ExportRequest& request,
                             const ExportProgress& progress = {});

} // namespace ledgerdesk
