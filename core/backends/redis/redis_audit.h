#pragma once

#include "core/backends/redis/redis_client.h"
#include "core/model/audit.h"
#include "core/model/ledger.h"

namespace ledgerdesk {

/// The list that holds a ledger's audit, a JSON object for each entry.
QByteArray auditKeyOf(const Definition& definition);

inline constexpr QByteArrayView auditPrefix = "ledgerdesk:audit:";

QByteArray encodeAuditEntry(const AuditEntry& entry);

/// Keeps what it has read but for the snapshots, since the list only grows.
class RedisAudit {
public:
    Result<AuditEntries> read(RedisClient& client, const Ledger& ledger, const AuditQuery& query);
    /// Of the list, when it was last read.
    qint64 length() const { return m_entries.size(); }

private:
    Result<> catchUp(RedisClient& client, const QByteArray& list);
    AuditEntries m_entries;
    QHash<std::pair<QString, qint64>, QString> m_undoneBy;
};

} // namespace ledgerdesk
