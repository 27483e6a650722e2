#include "core/connect/http.h"

#include "core/base/text.h"
#include "core/connect/tunnel.h"

#include <QUrl>

#include <curl/curl.h>

namespace ledgerdesk {

namespace {

using CurlList = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

CurlList curlListOf(const QByteArrayList& lines)
{
    CurlList list(nullptr, curl_slist_free_all);
    for (const QByteArray& line : lines)
        list.reset(curl_slist_append(list.release(), line.constData()));
    return list;
}

/// All of `request` but its body.
HttpAnswer perform(CURL* handle, const HttpPost& request, const std::stop_token& stop)
{
    const QUrl url(request.url);
    const bool isPlain = url.scheme() == "http";
    QByteArrayList route;
    if (isPlain && !request.via.isEmpty()) {
        const Result<int> port = tunnelTo(request.via, url.host(QUrl::FullyEncoded), url.port(80), stop);
        if (!port)
            return {.wasSent = false, .trouble = port.error().message};
        route << "::127.0.0.1:" + QByteArray::number(*port);
    }
    QByteArrayList lines{"Expect:"};
    for (const auto& [name, value] : request.headers)
        lines << name + ": " + value;
    const CurlList headers = curlListOf(lines);
    const CurlList connectTo = curlListOf(route);

    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle, option, value); };
    set(CURLOPT_URL, url.toEncoded().constData());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    if (isPlain) // A proxy would read it.
        set(CURLOPT_PROXY, "");
    set(CURLOPT_CONNECT_TO, connectTo.get());
    set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set(CURLOPT_USERAGENT, "ledgerdesk");
    set(CURLOPT_HTTPHEADER, headers.get());
    set(CURLOPT_TIMEOUT_MS, long{request.patience.count()});
    set(CURLOPT_NOSIGNAL, 1L);
    const CURLcode outcome = curl_easy_perform(handle);

    long status = 0;
    curl_off_t seconds = 0;
    curl_off_t readyToSend = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &seconds);
    curl_easy_getinfo(handle, isPlain ? CURLINFO_CONNECT_TIME_T : CURLINFO_APPCONNECT_TIME_T, &readyToSend);
    constexpr curl_off_t year = 31'536'000;
    return {static_cast<int>(status), status != 0 || readyToSend > 0,
            seconds > 0 ? std::optional<Duration>(std::chrono::seconds(std::min(seconds, year))) : std::nullopt,
            outcome == CURLE_OK ? QString() : curl_easy_strerror(outcome)};
}

size_t keepBody(char* bytes, size_t /*size*/, size_t count, void* body)
{
    constexpr qsizetype longest = 200'000'000;
    return static_cast<QByteArray*>(body)->append(bytes, static_cast<qsizetype>(count)).size() > longest ? 0 : count;
}

int checkStop(void* stop, curl_off_t /*toGet*/, curl_off_t /*got*/, curl_off_t /*toSend*/, curl_off_t /*sent*/)
{
    return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

} // namespace

HttpAnswer postOnce(const HttpPost& post)
{
    const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
    curl_easy_setopt(handle.get(), CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{post.body.size()});
    curl_easy_setopt(handle.get(), CURLOPT_POSTFIELDS, post.body.constData());
    curl_easy_setopt(
        handle.get(), CURLOPT_WRITEFUNCTION, +[](char*, size_t size, size_t count, void*) { return size * count; });
    return perform(handle.get(), post, {});
}

HttpClient::HttpClient(QString authority, QString via)
    : m_handle(curl_easy_init(), curl_easy_cleanup), m_authority(std::move(authority)), m_via(std::move(via))
{
}

HttpAnswer HttpClient::get(const QString& url, const HttpHeaders& headers, const std::stop_token& stop)
{
    QByteArray body;
    const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(m_handle.get(), option, value); };
    if (!m_authority.isEmpty())
        set(CURLOPT_CAINFO, qPrintable(m_authority));
    set(CURLOPT_CONNECTTIMEOUT, 10L);
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_WRITEFUNCTION, keepBody);
    set(CURLOPT_WRITEDATA, &body);
    set(CURLOPT_XFERINFOFUNCTION, checkStop);
    set(CURLOPT_XFERINFODATA, &stop);
    set(CURLOPT_NOPROGRESS, 0L);
    HttpAnswer answer = perform(m_handle.get(), {.url = url, .headers = headers, .via = m_via}, stop);
    set(CURLOPT_NOPROGRESS, 1L);   // Closing the connection would call it too.
    if (!answer.trouble.isEmpty()) // Half an answer is none.
        answer.status = 0;
    answer.body = std::move(body);
    return answer;
}

} // namespace ledgerdesk
