#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

struct ExportRequest {
    Filter filter;
    QString path;
    Zone zone;
    Secrets secrets = Secrets::Masked;
};

/// Writes every matching run as CSV, and returns how many. The file appears whole or not at all, and an existing one
/// is replaced only on success. `progress` is given the runs written so far, on one thread at a time.
Result<qint64> exportRuns(Store& store, const ExportRequest& request, const std::function<void(qint64)>& progress = {});

} // namespace ledgerdesk
