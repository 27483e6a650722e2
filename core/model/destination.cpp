#include "core/model/destination.h"

#include "core/base/secrets.h"
#include "core/base/text.h"

#include <QRegularExpression>
#include <QUrl>

#include <cmath>

namespace ledgerdesk {

QString Destination::shownUrl() const
{
    const QUrl parsed(url);
    return maskSecrets(
               parsed.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment | QUrl::FullyEncoded)) +
           (parsed.hasQuery() ? "?…" : "");
}

bool Destination::mayBeWrittenDown() const
{
    return !QUrl(url).hasQuery() && maskSecrets(url) == url;
}

Result<> checkWebAddress(const QString& text, bool hasTunnel)
{
    const QUrl url(text, QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))
        return fail(Error::Kind::Usage, tr("The address must be a URL that begins with https://."));
    if (!url.userInfo().isEmpty())
        return fail(Error::Kind::Usage, tr("The URL must hold no login."));
    if (url.scheme() == "http" && !hasTunnel && !isLoopback(url.host()))
        return fail(
            Error::Kind::Usage,
            tr("Plain HTTP goes only to this computer, or through the ledger's SSH tunnel. Use https:// for %1.")
                .arg(url.host(QUrl::FullyEncoded)));
    return {};
}

Result<> checkDestination(const Destination& destination, const Address& ledger)
{
    static const QRegularExpression header(R"(\A(?!(host|content-.*|transfer-encoding|connection|expect)\z)[\w-]*\z)",
                                           QRegularExpression::CaseInsensitiveOption);
    const auto refuse = [](const QString& why) { return fail(Error::Kind::Usage, why); };
    if (destination.url != demoWorker)
        TRY(checkWebAddress(destination.url, !ledger.ssh.isEmpty()));
    if (destination.body.isEmpty())
        return refuse(tr("Say where a run keeps its payload."));
    for (const QString& name : {destination.keyHeader, destination.signatureHeader}) {
        if (!name.contains(header))
            return refuse(tr("\"%1\" cannot be the name of a header here.").arg(printable(name)));
    }
    constexpr double slowest = 0.01;
    constexpr double fastest = 10'000;
    if (std::isnan(destination.rate) || destination.rate < slowest || destination.rate > fastest)
        return refuse(tr("The rate must be between 0.01 and 10,000 a second."));
    return {};
}

} // namespace ledgerdesk
