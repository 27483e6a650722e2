#pragma once

#include "core/export/table_file.h"

namespace ledgerdesk {

/// In the format that the name ends in.
Result<std::unique_ptr<TableFile>> createTableFile(const QString& path, const TableLayout& layout);

} // namespace ledgerdesk
