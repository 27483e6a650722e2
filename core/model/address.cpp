#include "core/model/address.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <QUrl>

namespace ledgerdesk {

namespace {

QString encoded(const QString& text, const QByteArray& kept = {})
{
    return QString::fromLatin1(QUrl::toPercentEncoding(text, kept));
}

QString schemeOf(Engine engine, bool tls)
{
    if (engine == Engine::Postgres)
        return "postgresql://";
    if (engine == Engine::Mysql)
        return "mysql://";
    if (engine == Engine::N8nApi)
        return tls ? "https://" : "http://";
    return tls ? "rediss://" : "redis://";
}

} // namespace

QString labelOf(Engine engine)
{
    return std::array{tr("SQLite"), tr("PostgreSQL"), tr("MySQL or MariaDB"), tr("Redis"), tr("CSV"), tr("n8n's API")}
        .at(static_cast<size_t>(engine));
}

QString Address::text() const
{
    if (isFile())
        return database;
    const QStringList hosts = host.split(',');
    const QStringList ports = port.split(',');
    QStringList places;
    for (qsizetype i = 0; i < hosts.size(); ++i) {
        const QString name = hosts[i].contains(':') ? '[' + encoded(hosts[i], ":") + ']' : encoded(hosts[i]);
        places << name + (ports.value(i).isEmpty() ? QString() : ':' + ports[i]);
    }
    QStringList query =
        textsOf(options.keys(), [&](const QString& name) { return name + '=' + encoded(options[name], "/"); });
    if (!ssh.isEmpty())
        query << "ssh=" + encoded(ssh);
    return schemeOf(engine, tls) + (user.isEmpty() ? QString() : encoded(user) + '@') + places.join(',') + '/' +
           encoded(database, engine == Engine::N8nApi ? "/" : "") +
           (query.isEmpty() ? QString() : '?' + query.join('&'));
}

bool isLoopback(const QString& host)
{
    static const QRegularExpression loopback(R"(\A(localhost|127(\.[0-9]+){3}|::1)\z)");
    return host.contains(loopback);
}

} // namespace ledgerdesk
