#include "core/backends/redis/redis_client.h"

#include "core/base/text.h"
#include "core/connect/tunnel.h"
#include "core/model/verdict.h"

#include <QAbstractSocket>
#include <QDeadlineTimer>
#include <QHash>
#include <QNetworkProxy>
#include <QScopedValueRollback>
#include <QSslCertificate>
#include <QSslConfiguration>
#include <QSslSocket>

#include <hiredis/hiredis.h>
#include <span>
#include <vector>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

constexpr int connectMillis = 10'000;
constexpr int answerMillis = 25'000; // A read is tried twice, and should give up within a minute.

Reply replyOf(const redisReply& raw)
{
    Reply reply{.integer = raw.integer};
    switch (raw.type) {
    case REDIS_REPLY_NIL: break;
    case REDIS_REPLY_INTEGER: reply.kind = Reply::Kind::Integer; break;
    case REDIS_REPLY_ARRAY:
        reply.kind = Reply::Kind::List;
        reply.items.reserve(static_cast<qsizetype>(raw.elements));
        for (const redisReply* item : std::span(raw.element, raw.elements))
            reply.items << replyOf(*item);
        break;
    default:
        reply.kind = raw.type == REDIS_REPLY_ERROR ? Reply::Kind::Error : Reply::Kind::Text;
        reply.text = QByteArray(raw.str, static_cast<qsizetype>(raw.len));
    }
    return reply;
}

QByteArray formatted(const RedisCommand& command)
{
    std::vector<const char*> words;
    std::vector<size_t> lengths;
    for (const QByteArray& word : command) {
        words.push_back(word.constData());
        lengths.push_back(word.size());
    }
    char* bytes = nullptr;
    const auto length = redisFormatCommandArgv(&bytes, static_cast<int>(words.size()), words.data(), lengths.data());
    QByteArray text(bytes, std::max<qsizetype>(length, 0));
    redisFreeCommand(bytes);
    return text;
}

} // namespace

RedisClient::RedisClient(Address address) : m_address(std::move(address)), m_reader(nullptr, redisReaderFree) {}

RedisClient::~RedisClient() = default;

QString RedisClient::place() const
{
    return tr("Redis at %1").arg(m_address.port.isEmpty() ? m_address.host : m_address.host + ':' + m_address.port);
}

void RedisClient::close()
{
    m_socket.reset();
}

Error RedisClient::lost(const QString& cause)
{
    close();
    return withTunnelTrouble({Kind::Unreachable, tr("No connection to %1: %2.").arg(place(), cause)}, m_address.ssh);
}

// hiredis has no TLS in Debian 12, so it only formats and reads, over Qt's socket.
Result<> RedisClient::open()
{
    if (m_socket)
        return {};
    const QString host = m_address.host.isEmpty() ? "localhost" : m_address.host;
    const quint16 ownPort = m_address.port.isEmpty() ? 6379 : m_address.port.toUShort();
    const bool isDirect = m_address.ssh.isEmpty();
    const QString peer = isDirect ? host : "127.0.0.1";
    const auto port = isDirect ? ownPort : static_cast<quint16>(TRY(tunnelTo(m_address.ssh, host, ownPort, m_stop)));
    m_reader.reset(redisReaderCreate());
    m_socket = std::make_unique<QSslSocket>();
    m_socket->setProxy(QNetworkProxy::NoProxy);
    if (const QString authority = m_address.options.value("cacert"); !authority.isEmpty()) {
        QSslConfiguration tls = m_socket->sslConfiguration();
        tls.setCaCertificates(QSslCertificate::fromPath(authority));
        m_socket->setSslConfiguration(tls);
        if (!m_address.tls || tls.caCertificates().isEmpty()) {
            close();
            return fail(m_address.tls ? tr("The URL's cacert names %1, which holds no certificate.").arg(authority)
                                      : tr("cacert is for TLS, so the URL must begin with rediss://."));
        }
    }
    m_address.tls ? m_socket->connectToHostEncrypted(peer, port, host) : m_socket->connectToHost(peer, port);
    if (!(m_address.tls ? m_socket->waitForEncrypted(connectMillis) : m_socket->waitForConnected(connectMillis)))
        return fail(lost(m_socket->errorString()));
    m_socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    Result<> greeted = greet();
    if (!greeted)
        close();
    return greeted;
}

Result<> RedisClient::greet()
{
    const QByteArray password = m_address.password.isEmpty() ? qgetenv("REDISCLI_AUTH") : m_address.password.toUtf8();
    RedisCommand hello{"HELLO", "2"};
    if (!password.isEmpty() || !m_address.user.isEmpty())
        hello << "AUTH" << (m_address.user.isEmpty() ? "default" : m_address.user.toUtf8()) << password;
    const Reply answer = TRY(exchange({hello})).first();
    if (answer.text.startsWith("ERR unknown command")) // Which goes on to repeat the password.
        return fail(tr("%1 is older than Redis 6, which ledgerdesk needs.").arg(place()));
    if (answer.kind == Reply::Kind::Error)
        return fail(explain(answer.text));
    QHash<QByteArray, QByteArray> about;
    for (qsizetype index = 0; index + 1 < answer.items.size(); index += 2)
        about[answer.items[index].text] = answer.items[index + 1].text;
    if (about.value("mode") != "standalone")
        return fail(about.value("mode") == "sentinel"
                        ? tr("%1 is a Sentinel. Connect to the server that it watches.").arg(place())
                        : tr("%1 is a node of a cluster. It holds only some of the keys, so any count would be wrong; "
                             "ledgerdesk does not open clusters.")
                              .arg(place()));
    m_replica = about.value("role") != "master";
    if (m_address.database.toInt() == 0)
        return {};
    const Reply selected = TRY(exchange({{"SELECT", m_address.database.toUtf8()}})).first();
    return selected.kind == Reply::Kind::Error ? fail(explain(selected.text)) : Result<>();
}

Error RedisClient::explain(const QByteArray& error) const
{
    if (error.startsWith("NOAUTH") || error.startsWith("WRONGPASS"))
        return {Kind::Password, m_address.password.isEmpty()
                                    ? tr("%1 wants a password.").arg(place())
                                    : tr("%1 rejected the password, or the user name.").arg(place())};
    const QString said = tr("Redis says: %1").arg(elided(QString::fromUtf8(error), 300));
    if (error.startsWith("NOPERM") || error.startsWith("READONLY"))
        return {Kind::Denied, said};
    return {error.startsWith("BUSY") || error.startsWith("LOADING") ? Kind::Busy : Kind::Failed, said};
}

Result<qint64> RedisClient::awaitBytes()
{
    for (const QDeadlineTimer deadline(answerMillis);
         m_socket->bytesAvailable() == 0 && !m_socket->waitForReadyRead(100);) {
        if (m_stop.stop_requested()) {
            close();
            return cancelled();
        }
        if (m_socket->state() != QAbstractSocket::ConnectedState)
            return fail(
                lost(m_address.tls ? m_socket->errorString() : tr("it hung up (if it wants TLS, use rediss://)")));
        if (deadline.hasExpired())
            return fail(lost(tr("it does not answer")));
    }
    const QByteArray bytes = m_socket->readAll();
    redisReaderFeed(m_reader.get(), bytes.constData(), bytes.size());
    return bytes.size();
}

Result<QList<Reply>> RedisClient::exchange(const QList<RedisCommand>& commands, qint64 mostBytes)
{
    QByteArray request;
    for (const RedisCommand& command : commands)
        request += formatted(command);
    m_socket->write(request);
    QList<Reply> replies;
    while (replies.size() < commands.size()) {
        void* raw = nullptr;
        if (redisReaderGetReply(m_reader.get(), &raw) != REDIS_OK)
            return fail(lost(tr("what answers there is not Redis")));
        if (!raw) {
            mostBytes -= TRY(awaitBytes());
            if (mostBytes >= 0)
                continue;
            close();
            return fail(Kind::TooLong, tr("The answer of %1 is too long to read.").arg(place()));
        }
        replies << replyOf(*static_cast<redisReply*>(raw));
        freeReplyObject(raw);
    }
    return replies;
}

Result<QList<Reply>> RedisClient::pipeline(const QList<RedisCommand>& commands, qint64 mostBytes)
{
    if (m_stop.stop_requested())
        return cancelled();
    const bool wasOpen = m_socket != nullptr;
    TRY(open());
    Result<QList<Reply>> replies = exchange(commands, mostBytes);
    if (!replies && wasOpen && replies.error().kind == Kind::Unreachable) // It may have died while idle.
        return pipeline(commands, mostBytes);
    for (const Reply& reply : TRY(replies)) {
        if (reply.kind == Reply::Kind::Error && !reply.text.startsWith("WRONGTYPE"))
            return fail(explain(reply.text));
    }
    return replies;
}

Result<Reply> RedisClient::call(const RedisCommand& command)
{
    const Reply reply = TRY(pipeline({command})).first();
    return reply.kind == Reply::Kind::Error ? fail(explain(reply.text)) : Result<Reply>(reply);
}

Result<Reply> RedisClient::write(const RedisCommand& command)
{
    TRY(open());
    const QScopedValueRollback unstoppable(m_stop, std::stop_token());
    const Result<QList<Reply>> replies = exchange({command});
    if (!replies)
        return fail(Kind::CommitUnknown, replies.error().message);
    return replies->first().kind == Reply::Kind::Error ? fail(explain(replies->first().text))
                                                       : Result<Reply>(replies->first());
}

Result<Instant> RedisClient::now()
{
    const Reply time = TRY(call({"TIME"}));
    return instantAt(time.items.value(0).text.toLongLong() * 1000 + time.items.value(1).text.toLongLong() / 1000);
}

Result<bool> RedisClient::isReplica()
{
    close();
    TRY(open());
    return m_replica;
}

} // namespace ledgerdesk
