#pragma once

#include "core/backends/redis/redis_client.h"

#include <QMap>

#include <functional>

namespace ledgerdesk {

/// One key, as Redis holds it.
struct Record {
    QByteArray key;
    QByteArray type; ///< "string", "hash" and so on.
    QByteArrayList
        items; ///< A string's one value, or a hash's names and values in turn, by name. Nothing of other types.
    std::optional<Instant> expires;
    QMap<QByteArray, Instant> fieldsExpire; ///< See readFieldExpiries().
    bool isTooLong = false;                 ///< So it has no items.
};

using Records = QList<Record>;

struct Scan {
    QString pattern;
    std::function<bool(const QByteArray&)> wants; ///< Those of its keys to keep; by default all.
    std::function<void(double)> progress;
};

/// Hands over each key that matches once, in batches, until `take` says that it has enough. Never blocks the server for
/// long.
Result<> scanKeys(RedisClient& client, const Scan& scan,
                  const std::function<Result<bool>(const QByteArrayList&)>& take);

enum class Expiry { Skip, Read };

/// Hands on the keys that are still there, in order and a bounded amount at a time, until `take` has enough.
Result<> eachRecord(RedisClient& client, const QByteArrayList& keys, Expiry expiry,
                    const std::function<Result<bool>(const Records&)>& take);

/// The first of those parts.
Result<Records> someRecords(RedisClient& client, const QByteArrayList& keys, Expiry expiry);

/// For the hashes among them, on a server whose fields can expire.
Result<> readFieldExpiries(RedisClient& client, Records& records);

} // namespace ledgerdesk
