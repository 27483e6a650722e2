#pragma once

#include "core/model/ledger.h"

#include <functional>

namespace ledgerdesk {

enum class ExportFormat { Csv, Xlsx, JsonLines };

constexpr auto names(ExportFormat)
{
    return std::array{"csv", "xlsx", "jsonl"};
}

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

/// Refuses to write over the ledger's own file.
Result<> checkNotTheLedger(const Ledger& ledger, const QString& path);

} // namespace ledgerdesk
