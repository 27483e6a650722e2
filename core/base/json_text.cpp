#include "core/base/json_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonValue>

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

qsizetype skipJsonSpace(QStringView json, qsizetype at)
{
    while (at < json.size() && json[at].isSpace())
        ++at;
    return at;
}

qsizetype jsonValueEnd(QStringView json, qsizetype at)
{
    for (int depth = 0; at < json.size();) {
        depth += (json[at] == '{' || json[at] == '[' ? 1 : 0) - (json[at] == '}' || json[at] == ']' ? 1 : 0);
        at = jsonTokenEnd(json, at);
        if (depth <= 0)
            break;
    }
    return at;
}

QList<JsonPart> jsonParts(QStringView json)
{
    QList<JsonPart> parts;
    if (!looksLikeJson(json))
        return parts;
    qsizetype at = skipJsonSpace(json, 0);
    const bool named = json[at] == '{';
    for (at = skipJsonSpace(json, at + 1); at < json.size() && json[at] != '}' && json[at] != ']';) {
        JsonPart part{.begin = at};
        if (named) {
            const qsizetype nameEnd = jsonTokenEnd(json, at);
            part.name = unquotedJson(json.sliced(at, nameEnd - at));
            at = skipJsonSpace(json, std::min(skipJsonSpace(json, nameEnd) + 1, json.size()));
        }
        part.start = at;
        part.end = jsonValueEnd(json, at);
        parts << part;
        at = skipJsonSpace(json, part.end);
        if (at == json.size() || json[at] != ',')
            break;
        at = skipJsonSpace(json, at + 1);
    }
    return parts;
}

QString jsonMember(const QString& json, const QString& name)
{
    const QList<JsonPart> parts = jsonParts(json);
    const auto found = std::ranges::find(parts, name, &JsonPart::name);
    return found == parts.end() ? QString() : found->in(json);
}

QString withJsonMember(QString json, const QString& name, const QString& value)
{
    const QList<JsonPart> parts = jsonParts(json);
    if (const auto found = std::ranges::find(parts, name, &JsonPart::name); found != parts.end())
        return json.replace(found->start, found->end - found->start, value);
    const QString member = quotedJson(name) + ':' + value;
    return parts.isEmpty() ? '{' + member + '}' : json.insert(parts.last().end, ',' + member);
}

QString plainJson(const QString& value)
{
    return value.startsWith('"') ? unquotedJson(value) : value;
}

QString unquotedJson(QStringView token)
{
    if (!token.contains('\\') && token.size() >= 2 && token.endsWith('"'))
        return token.sliced(1, token.size() - 2).toString();
    const QJsonValue parsed = QJsonDocument::fromJson('[' + token.toUtf8() + ']').array().at(0);
    return parsed.isString() ? parsed.toString() : token.sliced(1).toString();
}

QString quotedJson(const QString& text)
{
    if (std::ranges::none_of(text, [](QChar c) { return c < ' ' || c == '"' || c == '\\'; }))
        return '"' + text + '"';
    return QString::fromUtf8(QJsonDocument(QJsonArray{text}).toJson(QJsonDocument::Compact)).sliced(1).chopped(1);
}

bool isJson(const QString& text)
{
    return QJsonDocument::fromJson('[' + text.toUtf8() + ']').array().size() == 1;
}

QString compactJson(QStringView json)
{
    QString compact;
    for (qsizetype start = 0, end = 0; start < json.size(); start = end) {
        end = jsonTokenEnd(json, start);
        if (!json[start].isSpace())
            compact += json.sliced(start, end - start);
    }
    return compact;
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
