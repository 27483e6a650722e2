#include "core/connect/n8n_api.h"

#include "core/base/pause.h"
#include "core/base/secrets.h"
#include "core/base/text.h"
#include "core/connect/tunnel.h"
#include "core/model/destination.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QUrl>

#include <mutex>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;
using Clock = std::chrono::steady_clock;

/// Until when an n8n has asked to be left alone, by any thread. A `pause` puts that off.
Clock::time_point busyUntil(const QString& base, Duration pause = {})
{
    static std::mutex mutex;
    static QHash<QString, Clock::time_point> times;
    const std::scoped_lock lock(mutex);
    return times[base] = std::max(times[base], Clock::now() + pause);
}

} // namespace

QString webAddressOf(const Address& address)
{
    const QString url = address.text().section('?', 0, 0);
    return url.endsWith('/') ? url : url + '/';
}

N8nApi::N8nApi(Address address, std::stop_token stop)
    : m_address(std::move(address)), m_base(webAddressOf(m_address)),
      m_client(m_address.options.value("cacert", qEnvironmentVariable("SSL_CERT_FILE")), m_address.ssh),
      m_stop(std::move(stop))
{
}

QString N8nApi::key() const
{
    return (m_address.password.isEmpty() ? qEnvironmentVariable("N8N_API_KEY") : m_address.password).trimmed();
}

Error N8nApi::explain(const HttpAnswer& answer, const QString& path) const
{
    const QString place = tr("n8n at %1").arg(m_base);
    const QString subject = path.section('?', 0, 0);
    switch (answer.status) {
    case 0:
        return withTunnelTrouble({Kind::Unreachable, tr("No answer from %1: %2.").arg(place, answer.trouble)},
                                 m_address.ssh);
    case 200: return {Kind::Failed, tr("What answers at %1 is not n8n's API.").arg(m_base)};
    case 400:
        return {Kind::Rejected,
                tr("%1 says: %2")
                    .arg(place, printable(elided(
                                    maskSecrets(QJsonDocument::fromJson(answer.body)["message"].toString()), 200)))};
    case 401: return {Kind::Password, tr("%1 rejected the API key.").arg(place)};
    case 403: return {Kind::Denied, tr("The API key of %1 lacks the scope to read %2.").arg(place, subject)};
    case 404: return {Kind::Missing, tr("%1 has no %2. Its API may be turned off, or be too old.").arg(place, subject)};
    default:
        return {answer.status >= 500 ? Kind::Unreachable : Kind::Failed,
                (answer.status / 100 == 3 ? tr("%1 answered HTTP %2, and a redirect is never followed.")
                                          : tr("%1 answered HTTP %2."))
                    .arg(place, QString::number(answer.status))};
    }
}

Result<QJsonObject> N8nApi::get(const QString& path)
{
    TRY(checkWebAddress(m_base, !m_address.ssh.isEmpty()));
    if (key().isEmpty() || printable(key()) != key())
        return fail(Kind::Password, tr("n8n at %1 wants an API key, which N8N_API_KEY can give.").arg(m_base));

    constexpr int mostTries = 5;
    constexpr Duration longestWait = 30s;
    for (int tried = 0; tried < mostTries && busyUntil(m_base) < Clock::now() + longestWait; ++tried) {
        TRY(pauseUntil(busyUntil(m_base), m_stop));
        const HttpAnswer answer = m_client.get(
            m_base + "api/v1/" + path, {{"X-N8N-API-KEY", key().toUtf8()}, {"Accept", "application/json"}}, m_stop);
        if (m_stop.stop_requested())
            return cancelled();
        if (answer.status == 429 || (answer.status == 503 && answer.retryAfter)) {
            busyUntil(m_base, answer.retryAfter.value_or(1s * (1 << tried)));
            continue;
        }
        const QJsonDocument json = QJsonDocument::fromJson(answer.body);
        if (answer.status != 200 || !json.isObject())
            return fail(explain(answer, path));
        return json.object();
    }
    return fail(Kind::Busy,
                tr("n8n at %1 has asked for fewer requests. Try again in %2.")
                    .arg(m_base, formatAge(std::chrono::ceil<std::chrono::seconds>(busyUntil(m_base) - Clock::now()))));
}

Result<> N8nApi::each(const QString& path, const std::function<Result<bool>(const QJsonObject&)>& take, int pageSize)
{
    const QString first = path + (path.contains('?') ? '&' : '?') + "limit=" + QString::number(pageSize);
    constexpr int mostPages = 1000;
    QString cursor;
    for (int pages = 0; pages < mostPages; ++pages) {
        const QJsonObject page =
            TRY(get(cursor.isEmpty() ? first : first + "&cursor=" + QUrl::toPercentEncoding(cursor)));
        if (!page["data"].isArray())
            return fail(explain({.status = 200}, path));
        bool wantsMore = true;
        for (const QJsonValue item : page["data"].toArray())
            wantsMore = TRY(take(item.toObject()));
        cursor = page["nextCursor"].toString();
        if (cursor.isEmpty() || !wantsMore)
            return {};
    }
    return fail(
        Kind::TooLong,
        tr("That takes more than %1 pages from n8n's API. Link its database instead.").arg(formatCount(mostPages)));
}

Result<QList<QJsonObject>> N8nApi::all(const QString& path)
{
    QList<QJsonObject> items;
    TRY(each(path, [&](const QJsonObject& item) {
        items << item;
        return Result<bool>(true);
    }));
    return items;
}

} // namespace ledgerdesk
