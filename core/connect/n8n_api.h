#pragma once

#include "core/base/result.h"
#include "core/connect/http.h"
#include "core/model/address.h"

#include <QJsonObject>

namespace ledgerdesk {

/// Reads from n8n's public API, and waits when it is told to. It belongs to one thread.
class N8nApi {
public:
    explicit N8nApi(Address address, std::stop_token stop = {});

    void setStop(std::stop_token stop) { m_stop = std::move(stop); }
    const std::stop_token& stop() const { return m_stop; }
    const Address& address() const { return m_address; }
    /// The address's own, or else N8N_API_KEY.
    QString key() const;

    /// `path` follows /api/v1/, with any query. The error is Missing for 404, and Rejected for 400.
    Result<QJsonObject> get(const QString& path);
    /// Hands over the items of a list, a page at a time, for as long as `take` wants more.
    Result<> each(const QString& path, const std::function<Result<bool>(const QJsonObject&)>& take,
                  int pageSize = longestPage);
    Result<QList<QJsonObject>> all(const QString& path);

    static constexpr int longestPage = 250;

private:
    Error explain(const HttpAnswer& answer, const QString& path) const;

    Address m_address;
    QString m_base;
    HttpClient m_client;
    std::stop_token m_stop;
};

/// Where n8n's editor and API are: the address as a URL with no options, which ends in a slash.
QString webAddressOf(const Address& address);

} // namespace ledgerdesk
