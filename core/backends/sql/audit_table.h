#pragma once

#include "core/backends/sql/connection.h"
#include "core/model/audit.h"

namespace ledgerdesk {

/// The table beside a ledger in which its repairs are recorded. Each ledger has its own, so that rights can follow it.
class AuditTable {
public:
    /// If it is among `known`, whether it exists is not asked.
    AuditTable(Connection& connection, const Table& ledger, const QList<Table>& known = {});

    const TableName& name() const { return m_name; }

    /// Creates it unless it is there. Call outside a transaction. If that fails, the error has the SQL for an
    /// administrator.
    Result<> ensure();
    /// Call inside the transaction that makes the changes.
    Result<> append(const AuditEntries& entries);
    /// No entries if there is no table yet.
    Result<AuditEntries> read(const AuditQuery& query);

    /// The bare keys of the rows that were last changed in place. None if the audit cannot be read.
    QStringList rewrittenKeys(qint64 limit);

    /// About how long the statement for this entry would be.
    qint64 bytesToAppend(const AuditEntry& entry) const;

private:
    Error withAdvice(const Error& error, const QString& account) const;

    Connection& m_connection;
    const Table& m_ledger;
    TableName m_name;
    bool m_mayExist; ///< Once it has been seen, that is not asked again.
};

} // namespace ledgerdesk
