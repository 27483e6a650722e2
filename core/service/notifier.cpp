#include "core/service/notifier.h"

#include "core/base/pause.h"
#include "core/base/secrets.h"
#include "core/base/text.h"
#include "core/connect/http.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace ledgerdesk {

namespace {

/// Slack reads what is in angle brackets. Others that take its messages also read a bare @all, and all link a URL.
QString asChatText(QString text)
{
    const QString joiner(QChar(0x2060));
    return text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('@', '@' + joiner)
        .replace("://", ':' + joiner + "//")
        .replace("](", ']' + joiner + '(');
}

} // namespace

QByteArray chatMessage(const QString& ledger, const FindingChanges& changes)
{
    QStringList lines{printable(elided(ledger, 200))};
    for (const FindingChange& change : changes) {
        const QStringList own = change.lines();
        constexpr qsizetype roomForEvidence = 2500;
        const bool hasRoom = lines.join('\n').size() < roomForEvidence;
        lines << maskEmailAddresses(own.first(hasRoom ? own.size() : 1).join('\n'));
    }
    return QJsonDocument(
               QJsonObject{{"text", asChatText(lines.join('\n'))}, {"mrkdwn", false}, {"unfurl_links", false}})
        .toJson(QJsonDocument::Compact);
}

Notifier::Notifier(QString url, std::function<void(const QString&)> complain)
    : m_url(std::move(url)), m_complain(std::move(complain)), m_thread(std::bind_front(&Notifier::work, this))
{
}

Notifier::~Notifier()
{
    m_thread.request_stop();
    m_thread.join();
    if (!m_waiting.isEmpty())
        m_complain(counted(m_waiting.size(), tr("%1 message was never posted."), tr("%1 messages were never posted.")));
}

void Notifier::post(const QByteArray& message)
{
    const std::scoped_lock lock(m_mutex);
    if (m_waiting.size() == mostWaiting) {
        m_waiting.removeAt(1);
        m_complain(tr("Too many messages are waiting to be posted, so an old one was dropped."));
    }
    m_waiting << message;
    m_arrived.notify_one();
}

void Notifier::work(const std::stop_token& stop)
{
    Duration pause = 1s;
    for (std::unique_lock lock(m_mutex); m_arrived.wait(lock, stop, [this] { return !m_waiting.isEmpty(); });) {
        const QByteArray message = m_waiting.first();
        lock.unlock();
        const HttpAnswer answer = postOnce({m_url, {{"Content-Type", "application/json"}}, message, 10s});
        if (answer.status / 100 == 2) {
            pause = 1s;
            lock.lock();
            m_waiting.removeFirst();
            continue;
        }
        if (stop.stop_requested())
            return;
        const Duration wait = std::clamp<Duration>(answer.retryAfter.value_or(pause), pause, 10min);
        m_complain(
            tr("A message was not posted (%1). It is tried again in %2.")
                .arg(answer.status == 0 ? answer.trouble : QString("HTTP %1").arg(answer.status), formatAge(wait)));
        (void)pauseUntil(std::chrono::steady_clock::now() + wait, stop);
        pause = std::min<Duration>(pause * 2, 1min);
        lock.lock();
    }
}

} // namespace ledgerdesk
