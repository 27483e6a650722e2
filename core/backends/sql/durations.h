#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"
#include "core/store/surveyor.h"

// How long done runs took. See Surveyor for what each promises.

namespace ledgerdesk {

Result<DurationsByWorkflow> readDurations(Connection& connection, const LedgerSql& sql, const DurationQuery& query,
                                          Instant now);

Result<QList<Durations>> readDurationsOverTime(Connection& connection, const LedgerSql& sql, const DurationQuery& query,
                                               const QList<Instant>& starts, Instant now);

} // namespace ledgerdesk
