#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"

namespace ledgerdesk {

/// Finds what would keep a change to some rows from being taken back, as far as their purpose calls for.
class UndoChecks {
public:
    UndoChecks(Connection& connection, const LedgerSql& sql, const WriteRights& rights, Purpose purpose, Instant now)
        : m_connection(connection), m_sql(sql), m_rights(rights), m_purpose(purpose), m_now(now)
    {
    }

    /// Whether the audit can keep an exact copy of each row.
    Result<> checkCopies(QList<CurrentRun>& currentRuns);

    /// Whether the table would take each row as it is. A constraint that cannot be tried is passed over, so this is not
    /// for use inside a transaction.
    Result<> checkConstraints(QList<CurrentRun>& currentRuns);

    Result<> findDependents(const QList<RunRef>& runs, QList<CurrentRun>& currentRuns);

private:
    bool changesRows() const { return m_purpose == Purpose::Update || m_purpose == Purpose::Delete; }
    Result<QString> whyNoCopy(const Run& run, std::optional<qint64> longestStatement);
    QString hasRowIn(const ForeignKey& key) const;
    Result<QSet<Row>> thoseWhere(const QList<Row>& identities, const QString& condition);

    Connection& m_connection;
    const LedgerSql& m_sql;
    const WriteRights& m_rights;
    Purpose m_purpose;
    Instant m_now;
};

} // namespace ledgerdesk
