#pragma once

#include "core/base/time.h"

#include <QMap>

#include <functional>
#include <mutex>
#include <thread>

namespace ledgerdesk {

/// An HTTP server on loopback that stands for a worker's endpoint.
class HttpWorker {
public:
    struct Request {
        QMap<QByteArray, QByteArray> headers; ///< By their names in lower case.
        QByteArray target;                    ///< Its path and query.
        QByteArray body;
        Instant at;

        QString key() const { return headers.value("webhook-id"); }
    };
    /// Returns a status and any headers, such as "429 Busy\r\nRetry-After: 1", and any body after an empty line; or
    /// nothing, to hang up. It runs on another thread.
    using Handler = std::function<QByteArray(const Request&)>;

    explicit HttpWorker(Handler handler);
    ~HttpWorker();
    Q_DISABLE_COPY_MOVE(HttpWorker)

    QString url() const { return QString("http://127.0.0.1:%1/hook").arg(m_port); }
    QList<Request> requests() const;

private:
    void serve(int client);

    Handler m_handler;
    int m_port;
    int m_listener;
    mutable std::mutex m_mutex;
    QList<Request> m_requests;
    std::jthread m_thread;
};

} // namespace ledgerdesk
