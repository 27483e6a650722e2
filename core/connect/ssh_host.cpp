#include "core/connect/ssh_host.h"

#include "core/base/text.h"

#include <QRegularExpression>

namespace ledgerdesk {

namespace {

constexpr QLatin1StringView name(R"(\w[\w.-]*)");
constexpr QLatin1StringView ipv6("[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]+");

} // namespace

Result<QStringList> sshArgumentsFor(const QString& destination)
{
    static const QRegularExpression plain(
        QString(R"(\A(?:ssh://)?(?:(\w[\w.+@-]*)@)?(?|(?|(%1)|\[(%2)\])(?::([0-9]{1,5}))?|(%2))\z)").arg(name, ipv6));
    const QRegularExpressionMatch match = plain.match(destination);
    if (!match.hasMatch())
        return fail(Error::Kind::Usage,
                    tr("The SSH host must look like [USER@]HOST or [USER@]HOST:PORT. Anything else that ssh should "
                       "know belongs in its own configuration."));
    QStringList arguments;
    if (match.hasCaptured(1))
        arguments << "-l" << match.captured(1);
    if (match.hasCaptured(3))
        arguments << "-p" << match.captured(3);
    return arguments << "--" << match.captured(2);
}

Result<QString> forwardedHost(const QString& host)
{
    static const QRegularExpression plain(QString(R"(\A(%1|%2)\z)").arg(name, ipv6));
    if (!host.contains(plain))
        return fail(Error::Kind::Usage,
                    tr("A tunnel leads to one host, by its name or address, and not to \"%1\".").arg(printable(host)));
    return '[' + host + ']';
}

} // namespace ledgerdesk
