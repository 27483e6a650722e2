#pragma once

#include "core/backends/sql/copies/copy.h"
#include "core/connect/n8n_api.h"

namespace ledgerdesk {

struct ListedDataTable {
    QString id;
    QString name;
    QString uniqueName; ///< With the id, if other projects have one of that name.
    QList<Column> columns;
    QString updated;
};

/// None where n8n is too old to serve them.
Result<QList<ListedDataTable>> listDataTables(N8nApi& api);

/// The address's Data Table with its rows, or if it names none, all of them with no rows.
Result<> copyDataTables(const Address& address, Copy& copy, const std::stop_token& stop);

} // namespace ledgerdesk
