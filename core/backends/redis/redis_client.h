#pragma once

#include "core/base/result.h"
#include "core/base/time.h"
#include "core/model/address.h"

#include <memory>
#include <stop_token>

class QSslSocket;
struct redisReader;

namespace ledgerdesk {

struct Reply {
    enum class Kind : quint8 { Nil, Text, Integer, List, Error };

    Kind kind = Kind::Nil;
    QByteArray text;
    qint64 integer = 0;
    QList<Reply> items;
};

using RedisCommand = QByteArrayList;

/// One connection to Redis, opened on first use and again after it is lost. It belongs to the thread that first uses
/// it.
class RedisClient {
public:
    explicit RedisClient(Address address);
    ~RedisClient();
    Q_DISABLE_COPY_MOVE(RedisClient)

    void setStop(std::stop_token stop) { m_stop = std::move(stop); }
    const std::stop_token& stop() const { return m_stop; }
    const Address& address() const { return m_address; }

    /// An error reply is an error.
    Result<Reply> call(const RedisCommand& command);
    /// In one round trip. A reply that the key is of another type comes back as it is. Past `mostBytes` of replies, the
    /// error is TooLong.
    Result<QList<Reply>> pipeline(const QList<RedisCommand>& commands, qint64 mostBytes = anyLength);
    /// Never sent twice, and never stopped. The error is CommitUnknown if no answer came.
    Result<Reply> write(const RedisCommand& command);

    Result<Instant> now();
    Result<bool> isReplica();

private:
    Result<> open();
    void close();
    Result<> greet();
    static constexpr qint64 anyLength = std::numeric_limits<qint64>::max();

    Result<QList<Reply>> exchange(const QList<RedisCommand>& commands, qint64 mostBytes = anyLength);
    /// Returns how many came.
    Result<qint64> awaitBytes();
    Error explain(const QByteArray& error) const;
    Error lost(const QString& cause);
    QString place() const;

    Address m_address;
    std::unique_ptr<QSslSocket> m_socket;
    std::unique_ptr<redisReader, void (*)(redisReader*)> m_reader;
    std::stop_token m_stop;
    bool m_replica = false;
};

} // namespace ledgerdesk
