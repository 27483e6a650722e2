#pragma once

#include "core/ledger/ledger.h"
#include <stop_token>

namespace ledgerdesk {

/// A definition tried out on its table's newest rows.
struct Preview {
    Ledger ledger;
    Runs runs; ///< The first is whole.
    Instant now;
    QList<Table> others; ///< In the same database, if they were asked for.
};

Result<Preview> previewOf(const Definition& definition, bool withOthers, const std::stop_token& stop);

} // namespace ledgerdesk
