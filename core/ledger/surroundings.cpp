#include "core/ledger/surroundings.h"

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

QStringList Surroundings::ledgerColumns() const
{
    QStringList columns = textsOf(related, [](const Related& table) { return table.from; });
    if (n8n)
        columns << n8n->executionColumn << n8n->workflowIdColumn;
    for (const LinkTemplate& link : links) {
        for (const QRegularExpressionMatch& match : placeholder().globalMatch(link.url))
            columns << (match.captured(1) == "key" ? QString() : match.captured(1).section('.', 0, 0));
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

// Qt's own wildcards are for paths, and stop at a slash.
QRegularExpression globExpression(const QString& pattern)
{
    const QList<uint> codes = pattern.toUcs4();
    const auto spell = [](uint code) { return "\\x{" + QString::number(code, 16) + '}'; };
    qsizetype at = 0;
    const auto take = [&] {
        at += codes[at] == '\\' && at + 1 < codes.size() ? 1 : 0;
        return codes[at++];
    };
    // As Redis reads a set: a range may run backwards, and one that is not closed goes on to the end.
    const auto takeSet = [&] {
        const bool negated = codes.value(++at) == '^';
        QString members;
        for (at += negated ? 1 : 0; at < codes.size() && codes[at] != ']';) {
            const uint first = take();
            const bool isRange = codes.value(at) == '-' && at + 1 < codes.size();
            at += isRange ? 1 : 0;
            const uint last = isRange ? codes[at++] : first;
            members += spell(std::min(first, last)) + '-' + spell(std::max(first, last));
        }
        ++at;
        return members.isEmpty() ? QString(negated ? "." : "(?!)") : QString((negated ? "[^" : "[") + members + ']');
    };
    QString expression;
    while (at < codes.size()) {
        if (codes[at] == '[')
            expression += takeSet();
        else if (codes[at] == '*' || codes[at] == '?')
            expression += codes[at++] == '*' ? ".*" : ".";
        else
            expression += spell(take());
    }
    return QRegularExpression(QRegularExpression::anchoredPattern(expression),
                              QRegularExpression::DotMatchesEverythingOption);
}

} // namespace ledgerdesk
