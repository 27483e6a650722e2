#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

struct ExportRequest {
    Filter filter;
    QString path; ///< Its suffix names the ExportFormat.
    Zone zone;
    Secrets secrets = Secrets::Masked;
};

struct Exported {
    qint64 rows = 0;
    qint64 cutValues = 0;    ///< Too long for a workbook's cells.
    qint64 unreadValues = 0; ///< Too long to be read whole, for any format.

    /// `what` is the rows, counted.
    QString describe(const QString& what, const QString& path) const;
};

/// Is given the rows written so far, on one thread at a time.
using ExportProgress = std::function<void(qint64)>;

// The file appears whole or not at all, and an existing one is replaced only on success.

Result<Exported> exportRuns(Store& store, const ExportRequest& request, const ExportProgress& progress = {});
/// The filter's keys and search are an AuditQuery's, and its range is of when repairs were made.
Result<Exported> exportAudit(Store& store, const ExportRequest& request, const ExportProgress& progress = {});

/// Refuses to write over the ledger's own file.
Result<> checkNotTheLedger(const Ledger& ledger, const QString& path);

} // namespace ledgerdesk
