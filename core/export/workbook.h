#pragma once

#include "core/base/whole_file.h"
#include "core/export/table_file.h"

namespace ledgerdesk {

/// Excel's limit, with the headings.
inline constexpr qint64 mostRowsInSheet = 1'048'576;

/// An .xlsx workbook, written in constant memory. Times are in the layout's zone.
Result<std::unique_ptr<TableFile>> createWorkbook(std::unique_ptr<WholeFile> file, const TableLayout& layout,
                                                  qint64 rowsInSheet = mostRowsInSheet);

} // namespace ledgerdesk
