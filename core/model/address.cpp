#include "core/model/address.h"

#include "core/base/text.h"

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
    if (tls)
        return "rediss://";
    return "redis://";
}

} // namespace

QString labelOf(Engine engine)
{
    return std::array{tr("SQLite"), tr("PostgreSQL"), tr("MySQL or MariaDB"), tr("Redis")}.at(
        static_cast<size_t>(engine));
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
    const QStringList query =
        textsOf(options.keys(), [&](const QString& name) { return name + '=' + encoded(options[name], "/"); });
    return schemeOf(engine, tls) + (user.isEmpty() ? QString() : encoded(user) + '@') + places.join(',') + '/' +
           encoded(database) + (query.isEmpty() ? QString() : '?' + query.join('&'));
}

} // namespace ledgerdesk
