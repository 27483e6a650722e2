#pragma once

#include "core/base/time.h"

#include <QList>

#include <memory>
#include <stop_token>

namespace ledgerdesk {

using HttpHeaders = QList<std::pair<QByteArray, QByteArray>>;

struct HttpPost {
    QString url;
    HttpHeaders headers;
    QByteArray body;
    Duration patience = 30s;
    QString via; ///< The SSH host through which plain HTTP goes, if any.
};

struct HttpAnswer {
    int status = 0;      ///< 0 if none came.
    bool wasSent = true; ///< Or surely did not leave this computer.
    std::optional<Duration> retryAfter;
    QString trouble; ///< Why none came.
    QByteArray body; ///< Only of a GET.
};

/// Posts once, on a connection of its own, and follows no redirect. Qt's own client would post again by itself when a
/// server hangs up without an answer.
HttpAnswer postOnce(const HttpPost& post);

/// Gets one thing after another from a server, on a connection that it keeps. It follows no redirect either.
class HttpClient {
public:
    /// `authority` is a file of certificates to trust in place of the system's, and `via` is as for a post.
    HttpClient(QString authority, QString via);

    HttpAnswer get(const QString& url, const HttpHeaders& headers, const std::stop_token& stop);

private:
    std::unique_ptr<void, void (*)(void*)> m_handle;
    QString m_authority;
    QString m_via;
};

} // namespace ledgerdesk
