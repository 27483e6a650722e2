#include "core/base/json_text.h"

#include <QJsonDocument>

namespace ledgerdesk {

qsizetype jsonTokenEnd(QStringView json, qsizetype start)
{
    const auto endsWord = [](QChar c) {
        return c == '{' || c == '}' || c == '[' || c == ']' || c == ':' || c == ',' || c == '"' || c.isSpace();
    };
    qsizetype end = start + 1;
    if (json[start] == '"') {
        while (end < json.size() && json[end] != '"')
            end += json[end] == '\\' ? 2 : 1;
        return std::min(end + 1, json.size());
    }
    if (!endsWord(json[start])) {
        while (end < json.size() && !endsWord(json[end]))
            ++end;
    }
    return end;
}

bool looksLikeJson(QStringView text)
{
    text = text.trimmed();
    return text.startsWith('{') || text.startsWith('[');
}

QString indentedJson(const QString& text)
{
    if (!looksLikeJson(text) || QJsonDocument::fromJson(text.toUtf8()).isNull())
        return text;
    constexpr qsizetype deepestIndent = 40;
    QString indented;
    qsizetype depth = 0;
    const auto breakLine = [&] { indented += '\n' + QString(std::min(depth, deepestIndent) * 2, ' '); };
    QChar previous;
    for (qsizetype start = 0, end = 0; start < text.size(); start = end) {
        end = jsonTokenEnd(text, start);
        const QChar first = text[start];
        if (first.isSpace())
            continue;
        const bool opened = previous == '{' || previous == '[';
        const bool closes = first == '}' || first == ']';
        depth += (opened ? 1 : 0) - (closes ? 1 : 0);
        if (opened != closes || previous == ',')
            breakLine();
        indented += QStringView(text).sliced(start, end - start);
        if (first == ':')
            indented += ' ';
        previous = first;
    }
    return indented;
}

} // namespace ledgerdesk
