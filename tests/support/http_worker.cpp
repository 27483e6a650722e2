#include "tests/support/http_worker.h"

#include "tests/support/servers.h"
#include "tests/support/sockets.h"

namespace ledgerdesk {

HttpWorker::HttpWorker(Handler handler)
    : m_handler(std::move(handler)), m_port(freePort()), m_listener(openSocket("127.0.0.1", m_port, bind))
{
    if (m_listener < 0 || listen(m_listener, 16) != 0)
        throw std::runtime_error("The worker cannot listen");
    m_thread = std::jthread([this](const std::stop_token& stop) {
        for (pollfd waiting{m_listener, POLLIN}; !stop.stop_requested();) {
            if (poll(&waiting, 1, 20) <= 0)
                continue;
            const int client = accept4(m_listener, nullptr, nullptr, SOCK_CLOEXEC);
            serve(client);
            close(client);
        }
    });
}

HttpWorker::~HttpWorker()
{
    m_thread = {};
    close(m_listener);
}

QList<HttpWorker::Request> HttpWorker::requests() const
{
    const std::scoped_lock lock(m_mutex);
    return m_requests;
}

void HttpWorker::serve(int client)
{
    Request request;
    for (QByteArray all;
         request.headers.isEmpty() || request.body.size() < request.headers["content-length"].toLongLong();) {
        const QByteArray more = receive(client);
        if (more.isEmpty())
            return;
        all += more;
        const qsizetype end = all.indexOf("\r\n\r\n");
        for (const QByteArray& line : end < 0 ? QByteArrayList() : all.first(end).split('\n').sliced(1))
            request.headers[line.left(line.indexOf(':')).toLower()] = line.sliced(line.indexOf(':') + 1).trimmed();
        request.body = all.mid(end + 4);
        request.target = all.split(' ').value(1);
    }
    request.at = localNow();
    {
        const std::scoped_lock lock(m_mutex);
        m_requests << request;
    }
    const QByteArray answer = m_handler(request);
    const qsizetype gap = answer.indexOf("\r\n\r\n");
    const QByteArray body = gap < 0 ? QByteArray() : answer.sliced(gap + 4);
    if (!answer.isEmpty())
        forward(client, "HTTP/1.1 " + answer.chopped(gap < 0 ? 0 : answer.size() - gap) +
                            "\r\nConnection: close\r\nContent-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" +
                            body);
}

} // namespace ledgerdesk
