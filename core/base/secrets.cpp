#include "core/base/secrets.h"

#include "core/base/json_text.h"
#include "core/base/words.h"

#include <QHash>
#include <QRegularExpression>
#include <QStringLiteral>

#include <optional>

namespace ledgerdesk {

namespace {

bool judgeName(QStringView name)
{
    // Matched against the name's words, joined by spaces.
    static const QRegularExpression secret(
        R"((pass ?(word|wd|phrase)|\bpwd\b|^pass$|\bpass$|secret|token\b|^tokens$|(access|refresh|auth|api) tokens|authori[sz]ation|)"
        R"(^auth$|credential|cookie|\bjwt\b|\bbearer\b|(api|private|access|signing|encryption|license) ?keys?\b|)"
        R"((card|cc) ?(number|num|no)\b|credit ?card|^pan$|\bcv[vc]2?\b))");
    return secret.match(wordsOf(name).join(' ')).hasMatch();
}

/// As in {"name": "Authorization", "value": "..."}, where that is quoted in an error or is part of broken JSON.
QString maskNamedValues(const QString& text)
{
    static const QRegularExpression pair(
        R"re((["'])(?:name|key)\\*+\1\s*+:\s*+\\*+\1([^"'\\]{1,100}+)\\*+\1\s*+,\s*+\\*+\1value\\*+\1\s*+:\s*+(\\*+\1))re");
    QString masked;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : pair.globalMatch(text)) {
        if (match.capturedStart() < done || !namesSecret(match.capturedView(2)))
            continue;
        // The value ends at a quote that is escaped no more than the one that began it.
        qsizetype end = text.indexOf(match.capturedView(3), match.capturedEnd());
        while (end > 0 && text[end - 1] == '\\')
            end = text.indexOf(match.capturedView(3), end + 1);
        masked += text.sliced(done, match.capturedEnd() - done) + secretMask();
        done = end < 0 ? text.size() : end;
    }
    return masked + text.sliced(done);
}

QString maskProse(QString text)
{
    static const QRegularExpression urlPassword(R"((://[^\s:/@]{0,200}+:)[^\s/]{1,500}(?=@))");
    static const QRegularExpression scheme(
        R"((\bbearer\s+|authorization\W{1,6}(?:basic|digest|token)\s+)[\w.~+/=-]{4,})",
        QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression name(R"((?<![\w-])([A-Za-z][\w-]{1,60}+)\\*+["']?\s?[=:]\s*+)");
    static const QRegularExpression value(R"(\\+"[^"\\]*+\\*"?|"(?:[^"\\]++|\\.)*+"?|'[^']*+'?|)"
                                          R"((?:(?i)bearer |basic |digest |token )?[^\s&,;"'})]++)");
    if (text.contains(u"value"))
        text = maskNamedValues(text);
    text.replace(urlPassword, "\\1" + secretMask());
    text.replace(scheme, "\\1" + secretMask());

    QString masked;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : name.globalMatch(text)) {
        if (match.capturedStart() < done || !namesSecret(match.capturedView(1)))
            continue;
        const qsizetype start = match.capturedEnd();
        masked += QStringView(text).sliced(done, start - done);
        if (start < text.size() && (text[start] == '{' || text[start] == '['))
            return masked + secretMask(); // Where such a value ends cannot be told in prose.
        const QRegularExpressionMatch found = value.match(text, start, QRegularExpression::NormalMatch,
                                                          QRegularExpression::AnchorAtOffsetMatchOption |
                                                              QRegularExpression::DontCheckSubjectStringMatchOption);
        done = start + found.capturedLength();
        if (found.hasMatch())
            masked += secretMask();
    }
    return masked + text.sliced(done);
}

bool isLiteral(QStringView token, bool mayBeCut)
{
    return std::ranges::any_of(std::array<QStringView, 3>{u"true", u"false", u"null"},
                               [&](QStringView word) { return mayBeCut ? word.startsWith(token) : word == token; });
}

/// `depth` is in how many JSON strings the text lies.
QString maskAtDepth(const QString& text, int depth);

/// Returns nothing if the text turns out not to be JSON. Text that was cut short still counts.
std::optional<QString> maskJson(const QString& text, int depth)
{
    const QStringView json(text);
    QString masked;
    qsizetype done = 0;
    const auto replace = [&](qsizetype start, qsizetype end, const QString& token) {
        masked += json.sliced(done, start - done);
        masked += token;
        done = end;
    };
    QStringView member;
    bool pairNamesSecret = false; // As in {"name": "Authorization", "value": "..."}, which is how n8n writes headers.
    for (qsizetype start = 0, end = 0; start < json.size(); start = end) {
        end = jsonTokenEnd(json, start);
        const QStringView token = json.sliced(start, end - start);
        if (token[0] == '}' || token[0] == '{')
            pairNamesSecret = false;
        if (token[0] == '\'' || token[0] == '\\' || (token[0].isLetter() && !isLiteral(token, end == json.size())))
            return std::nullopt;
        if (token[0] != '"')
            continue;
        const qsizetype next = skipJsonSpace(json, end);
        if (next < json.size() && json[next] == ':') {
            member = token;
            const qsizetype value = skipJsonSpace(json, next + 1);
            const bool secret = token.contains('\\') ? namesSecret(unquotedJson(token)) : namesSecret(token);
            if ((secret || (pairNamesSecret && token == u"\"value\"")) && !json.sliced(value).startsWith(u"null")) {
                end = jsonValueEnd(json, value);
                replace(value, end, quotedJson(secretMask()));
            }
            continue;
        }
        if (member == u"\"name\"" || member == u"\"key\"")
            pairNamesSecret = namesSecret(token);
        if (mayHoldSecret(token)) {
            const QString inner = unquotedJson(token);
            if (const QString hidden = maskAtDepth(inner, depth + 1); hidden != inner)
                replace(start, end, quotedJson(hidden));
        }
    }
    return done == 0 ? text : masked + text.sliced(done);
}

QString maskAtDepth(const QString& text, int depth)
{
    constexpr int deepest = 8;
    if (looksLikeJson(text) || text.startsWith('"')) {
        if (depth > deepest)
            return secretMask();
        if (std::optional<QString> masked = maskJson(text, depth))
            return *std::move(masked);
    }
    return mayHoldSecret(text) ? maskProse(text) : text;
}

} // namespace

bool namesSecret(QStringView name)
{
    constexpr qsizetype longestName = 100;
    constexpr qsizetype mostRemembered = 10'000;
    if (name.size() > longestName)
        return false;
    thread_local QHash<QString, bool> remembered;
    const auto found = remembered.constFind(QString::fromRawData(name.data(), name.size()));
    if (found != remembered.cend())
        return *found;
    if (remembered.size() >= mostRemembered)
        remembered.clear();
    return *remembered.insert(name.toString(), judgeName(name));
}

bool keyNamesSecret(const QString& key)
{
    static const QRegularExpression separator("[:./|#]");
    return std::ranges::any_of(key.split(separator), [](const QString& part) { return namesSecret(part); });
}

bool mayHoldSecret(QStringView text)
{
    for (qsizetype i = 1; i < text.size(); ++i) {
        const char16_t c = text[i].unicode();
        const char16_t before = text[i - 1].unicode();
        // A colon between digits is a time of day.
        const bool names = c == ':' && (before < '0' || before > '9' || i < 2 || text[i - 2].isLetter() ||
                                        i + 1 == text.size() || !text[i + 1].isDigit());
        if (names || c == '=' || c == '@' || c == '\\' || (c <= ' ' && (before == 'r' || before == 'R')))
            return true;
    }
    return false;
}

QString maskSecrets(const QString& text)
{
    return maskAtDepth(text, 0);
}

QString secretMask()
{
    return QStringLiteral("[masked]");
}

} // namespace ledgerdesk
