#pragma once

#include "core/sql/connection.h"
#include "core/store/ledger_sql.h"

namespace ledgerdesk {

/// Looks runs up as they are now, together with every other row of their keys.
Result<QList<Standing>> readStandings(Connection& connection, const LedgerSql& sql, const QList<RunRef>& runs,
                                      const StandingsQuery& query, const WriteRights& rights, Instant now);

/// The same, and locks those rows until the transaction ends. Rows that others hold are reported, not waited for.
Result<QList<Standing>> holdStandings(Connection& connection, const LedgerSql& sql, const Batch& batch,
                                      const WriteRights& rights, Instant now);

QString hasIdentity(const LedgerSql& sql, const QList<Row>& identities);

/// True for the rows with the key of one of these runs.
QString hasKeyOf(const LedgerSql& sql, const QList<RunRef>& runs);

} // namespace ledgerdesk
