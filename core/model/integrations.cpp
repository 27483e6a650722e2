#include "core/model/integrations.h"

#include "core/base/names.h"
#include "core/base/text.h"

#include <QUrl>

namespace ledgerdesk {

namespace {

const QRegularExpression& placeholder()
{
    static const QRegularExpression expression(R"(\{([^{}]+)\})");
    return expression;
}

} // namespace

QList<EntryKind> keyValueKinds()
{
    QList<EntryKind> kinds = valuesOf<EntryKind>();
    kinds.removeIf(std::not_fn(isKeyValue));
    return kinds;
}

QStringList pathOf(const QString& name, const Table& table)
{
    if (table.find(name))
        return {name};
    return name.isEmpty() || name == "key" ? QStringList() : name.split('.');
}

QStringList Integrations::ledgerColumns(const Table& table) const
{
    QStringList columns = textsOf(related, [&](const Related& other) { return pathOf(other.from, table).value(0); });
    if (n8n)
        columns << n8n->executionColumn << n8n->workflowIdColumn;
    for (const LinkTemplate& link : links) {
        for (const QRegularExpressionMatch& match : placeholder().globalMatch(link.url))
            columns << pathOf(match.captured(1), table).value(0);
    }
    columns.removeAll(QString());
    return columns;
}

Result<> checkLinkTemplate(const QString& url)
{
    static const QRegularExpression web(R"(\Ahttps?://[^\s/?#{}@\\]+([/?#][^\s\\]*)?\z)",
                                        QRegularExpression::CaseInsensitiveOption);
    if (!web.match(url).hasMatch())
        return fail(Error::Kind::Usage,
                    tr("A link must begin with http:// or https:// and a fixed host, and hold no spaces or login."));
    return {};
}

QString fillLink(const QString& url, const std::function<QString(const QString&)>& valueOf)
{
    QString link;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : placeholder().globalMatch(url)) {
        const QString value = valueOf(match.captured(1));
        if (value.isEmpty() || value == "." || value == "..") // A browser would take those for steps in the path.
            return {};
        link += url.sliced(done, match.capturedStart() - done) + QString::fromLatin1(QUrl::toPercentEncoding(value));
        done = match.capturedEnd();
    }
    return link + url.sliced(done);
}

} // namespace ledgerdesk
