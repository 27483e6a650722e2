#pragma once

#include "core/backends/redis/records.h"
#include "core/model/audit.h"
#include "core/model/ledger.h"

#include <QHash>

#include <functional>

namespace ledgerdesk {

// A key as a row: its key, its whole value, its type and its expiry, and then a column for each field of a hash or
// member of a JSON object.

inline constexpr QStringView redisKeyColumn = u"key";
inline constexpr QStringView redisValueColumn = u"value";
inline constexpr QStringView redisExpiryColumn = u"key_expires_at";

/// With a column for each field that the records have, and for each of `named`.
Table tableOfKeys(const QString& pattern, const Records& records, const QStringList& named = {});

/// Text, or hex digits if the bytes are not text.
Cell cellOfBytes(const QByteArray& bytes);
QByteArray bytesOf(const Cell& cell);

class RecordRows {
public:
    explicit RecordRows(const Table& table);

    Row rowOf(const Record& record) const;
    /// As it was when the snapshot was taken.
    static Record recordOf(const RowSnapshot& snapshot);
    /// They belong in the audit's copy, though no row has them.
    static void addFieldExpiries(RowSnapshot& snapshot, const Record& record);
    /// With nothing else in its value changed.
    Result<Record> assigned(const Ledger& ledger, Record record, const QList<Assignment>& assignments,
                            Instant now) const;

private:
    QHash<QString, qsizetype> m_fields;
    qsizetype m_width;
};

} // namespace ledgerdesk
