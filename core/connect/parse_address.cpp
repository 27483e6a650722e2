#include "core/connect/parse_address.h"

#include "core/base/text.h"
#include "core/connect/ssh_host.h"
#include "core/connect/tls_options.h"

#include <QDir>
#include <QRegularExpression>
#include <QUrl>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

QString decoded(const QString& text)
{
    // A password that was pasted without encoding may hold a lone percent sign.
    static const QRegularExpression lonePercent("%(?![0-9A-Fa-f]{2})");
    return QUrl::fromPercentEncoding(QString(text).replace(lonePercent, "%25").toUtf8());
}

Address fileAddress(const QString& path, const QString& folder)
{
    const QString expanded = path.startsWith("~/") ? QDir::homePath() + path.sliced(1) : path;
    const bool isSheet = path.endsWith(".csv", Qt::CaseInsensitive) || path.endsWith(".tsv", Qt::CaseInsensitive);
    return {.engine = isSheet ? Engine::Csv : Engine::Sqlite,
            .database = QDir::cleanPath(QDir(folder).absoluteFilePath(expanded))};
}

Result<> readHosts(Address& address, const QString& text)
{
    static const QRegularExpression one(R"(^(?:\[([0-9A-Za-z:.%]+)\]|([^:\[\]\s]*))(?::([0-9]{1,5})?)?$)");
    QStringList hosts;
    QStringList ports;
    for (const QString& part : text.split(',')) {
        const QRegularExpressionMatch match = one.match(part);
        if (!match.hasMatch() || match.capturedView(3).toInt() > 65535)
            return fail(
                Kind::Usage,
                tr("The URL's host and port cannot be read. They look like db.example.com:5432, or [::1]:5432."));
        hosts << decoded(match.captured(1) + match.captured(2));
        ports << match.captured(3);
    }
    address.host = hosts.join(',');
    address.port = ports.join("").isEmpty() ? QString() : ports.join(',');
    return {};
}

/// A second value must not quietly replace the first, which may be a stricter one.
Result<> setOption(Address& address, const QString& name, const QString& value)
{
    if (address.options.value(name, value) != value)
        return fail(Kind::Usage, tr("The URL gives its option %1 twice, with different values.").arg(name));
    address.options[name] = value;
    return {};
}

/// `option` is the name without its case, hyphens and underscores.
Result<> readRedisOption(Address& address, const QString& name, const QString& option, const QString& value)
{
    if (option == "cacert" || option == "sslcacerts" || option == "sslrootcert")
        return setOption(address, "cacert", value);
    if (option == "db")
        address.database = value;
    else if (!QStringList{"family", "protocol", "decoderesponses", "healthcheckinterval", "sockettimeout"}.contains(
                 option) &&
             !(option == "sslcertreqs" && value.endsWith("required", Qt::CaseInsensitive)))
        return fail(Kind::Usage, tr("The URL has an option that ledgerdesk does not know: %1. To trust a private "
                                    "certificate, add cacert=FILE.")
                                     .arg(printable(name)));
    return {};
}

Result<> readOption(Address& address, TlsOptions& tls, const QString& name, const QString& value)
{
    // Settings of the user's own client library, which mean nothing to the server.
    static const QStringList ignored{"pgbouncer",      "schema",         "currentschema", "connectionlimit",
                                     "pooltimeout",    "poolmode",       "supa",          "statementcachesize",
                                     "uselibpqcompat", "charset",        "parsetime",     "loc",
                                     "timezone",       "servertimezone", "reconnect",     "allowpublickeyretrieval",
                                     "workaround"};
    static const QStringList postgres{
        "sslmode",    "sslrootcert",     "sslcert",          "sslkey",  "sslcrl",  "sslsni",   "channel_binding",
        "gssencmode", "connect_timeout", "application_name", "options", "service", "passfile", "target_session_attrs"};
    static const QStringList mysql{"ssl-ca", "ssl-capath", "ssl-cert", "ssl-key", "socket", "connect_timeout"};
    const auto plain = [](QString spelled) { return spelled.remove('-').remove('_').toLower(); };
    const QString option = plain(name);
    const QMap<QString, QString*> parts{{"host", &address.host},
                                        {"port", &address.port},
                                        {"user", &address.user},
                                        {"password", &address.password},
                                        {"dbname", &address.database}};
    if (QString* part = parts.value(option)) {
        *part = value;
        return {};
    }
    if (option == "ssh") {
        address = TRY(throughSsh(address, value));
        return {};
    }
    if (address.engine == Engine::N8nApi) // Any other is the editor's, from a URL that was copied out of a browser.
        return option == "cacert" ? setOption(address, option, value) : Result<>();
    if (TlsOptions::isOne(option))
        return tls.read(name, option, value);
    if (address.engine == Engine::Redis)
        return readRedisOption(address, name, option, value);

    for (const QString& known : address.engine == Engine::Postgres ? postgres : mysql) {
        if (plain(known) != option)
            continue;
        if (value.contains(';')) // Qt splits its options there.
            return fail(Kind::Usage, tr("The URL's option %1 cannot hold a semicolon.").arg(known));
        return setOption(address, known, value);
    }
    if (ignored.contains(option))
        return {};
    return fail(Kind::Usage, tr("The URL has an option that ledgerdesk does not know: %1.").arg(printable(name)));
}

// Not QUrl: it rejects the unencoded passwords that people paste, and lists of hosts.
Result<Address> serverAddress(Engine engine, QString rest, bool schemeAsksForTls = false)
{
    static const QRegularExpression queryStart(R"(\?(?=[A-Za-z_-]+=(?![^@&]*@[^@&]*[:/])[^?]*$))");
    Address address{.engine = engine, .tls = schemeAsksForTls};
    QString query;
    if (const qsizetype mark = rest.indexOf(queryStart); mark >= 0) {
        query = rest.sliced(mark + 1);
        rest.truncate(mark);
    }
    if (const qsizetype at = rest.lastIndexOf('@'); at >= 0) {
        address.user = decoded(rest.left(at).section(':', 0, 0));
        address.password = decoded(rest.left(at).section(':', 1));
        rest = rest.sliced(at + 1);
    }
    TRY(readHosts(address, rest.section('/', 0, 0)));
    address.database = decoded(rest.section('/', 1));
    TlsOptions tls;
    for (const QString& option : query.split('&', Qt::SkipEmptyParts))
        TRY(readOption(address, tls, decoded(option.section('=', 0, 0)), decoded(option.section('=', 1))));
    TRY(tls.applyTo(address));
    if (engine == Engine::Mysql && address.database.isEmpty())
        return fail(Kind::Usage, tr("The URL names no database. It looks like mysql://user@host/database."));
    return address;
}

/// From the URL of its API, or of any page of its editor.
Result<Address> n8nAddress(const QString& rest, bool tls)
{
    static const QRegularExpression page(R"((\A|/)((api/v1|home|workflows?|projects|settings|signin)(/.*)?)?\z)");
    Address address = TRY(serverAddress(Engine::N8nApi, rest.section('#', 0, 0), tls));
    if (address.host.isEmpty() || address.host.contains(',') || !address.user.isEmpty() || !address.password.isEmpty())
        return fail(Kind::Usage, tr("n8n's URL looks like https://n8n.example.com, with no login in it."));
    address.database.remove(page);
    return address;
}

} // namespace

Result<Address> throughSsh(Address address, const QString& via)
{
    if (address.isFile())
        return fail(Kind::Usage,
                    tr("A tunnel reaches a server, and not a file. Run ledgerdesk on the host that has it."));
    TRY(sshArgumentsFor(via));
    address.ssh = via;
    return address;
}

Result<Address> parseAddress(const QString& text, const QString& folder)
{
    static const QRegularExpression url(
        R"(^\s*(?:psql\s+|(?:export\s+)?\w+\s*=\s*)?(["']?)(?:jdbc:)?([A-Za-z][A-Za-z0-9]*)(?:\+\w+)?://(.*?)\1;?(?:\s+#.*)?\s*$)");
    // These may hold a password, which "there is no such file" would repeat.
    static const QRegularExpression otherNotation(R"(://|\b(password|pwd)\s*=|^[^/]*:.*@)",
                                                  QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = url.match(text);
    if (!match.hasMatch()) {
        if (text.trimmed().isEmpty() || text.contains(otherNotation))
            return fail(Kind::Usage, tr("That is neither a file nor a URL such as postgresql://user@host/database."));
        return fileAddress(text, folder);
    }
    const QString scheme = match.captured(2).toLower();
    const QString rest = match.captured(3);
    if (scheme == "postgres" || scheme == "postgresql")
        return serverAddress(Engine::Postgres, rest);
    if (scheme == "mysql" || scheme == "mysql2" || scheme == "mariadb")
        return serverAddress(Engine::Mysql, rest);
    if (scheme == "redis" || scheme == "rediss") {
        Address address = TRY(serverAddress(Engine::Redis, rest, scheme == "rediss"));
        if (!std::ranges::all_of(address.database, [](QChar c) { return c.isDigit(); }))
            return fail(Kind::Usage, tr("A Redis URL ends in the number of a database, as in redis://host:6379/0."));
        return address;
    }
    if (scheme == "https" || scheme == "http")
        return n8nAddress(rest, scheme == "https");
    if (scheme == "sqlite" || scheme == "file")
        return fileAddress(decoded(rest.section('?', 0, 0)), folder);
    return fail(Kind::Usage, tr("ledgerdesk cannot open %1:// addresses. It opens postgresql://, mysql://, redis://, "
                                "n8n's https://, and SQLite and CSV files.")
                                 .arg(scheme));
}

} // namespace ledgerdesk
