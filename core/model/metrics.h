#pragma once

#include "core/model/ledger_status.h"

namespace ledgerdesk {

/// For one ledger. The rest are added up under one name.
inline constexpr qsizetype mostLabelValues = 50;

/// In Prometheus's text format. The statuses are by the ledgers' names.
QString metricsText(const QMap<QString, Result<LedgerStatus>>& statuses);

} // namespace ledgerdesk
