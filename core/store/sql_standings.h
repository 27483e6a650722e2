#pragma once

#include "core/sql/connection.h"
#include "core/store/ledger_sql.h"

namespace ledgerdesk {

struct StandingsQuery {
    Detail detail = Detail::Brief;
    bool lock = false; ///< Until the transaction ends. Rows that others hold are reported, not waited for.
    QList<Dependent> dependents;
};

/// Looks runs up as they are now, together with every other row of their keys.
Result<QList<Standing>> readStandings(Connection& connection, const LedgerSql& sql, const QList<RunRef>& runs,
                                      const StandingsQuery& query, Instant now);

QString hasIdentity(const LedgerSql& sql, const QList<Row>& identities);

} // namespace ledgerdesk
