#include "core/base/secrets.h"

#include "core/base/json_text.h"
#include "core/base/secret_names.h"
#include "core/base/secret_shapes.h"

#include <QRegularExpression>

#include <optional>

namespace ledgerdesk {

namespace {

/// Parts of a text to replace. They may be added in any order, and one that lies within another is dropped.
class Replacements {
public:
    void add(qsizetype start, qsizetype end, const QString& with = secretMask()) { m_parts << Part{start, end, with}; }

    QString applyTo(const QString& text)
    {
        std::ranges::stable_sort(m_parts, {}, [](const Part& part) { return std::pair{part.start, -part.end}; });
        QString result;
        qsizetype done = 0;
        for (const Part& part : std::as_const(m_parts)) {
            if (part.start >= done)
                result += text.sliced(done, part.start - done) + part.with;
            done = std::max(done, part.end);
        }
        return m_parts.isEmpty() ? text : result + text.sliced(done);
    }

private:
    struct Part {
        qsizetype start;
        qsizetype end;
        QString with;
    };
    QList<Part> m_parts;
};

/// Whether the text has any of the marks that follow or precede a name.
bool mayHoldName(QStringView text)
{
    for (qsizetype i = 1; i < text.size(); ++i) {
        const char16_t c = text[i].unicode();
        const char16_t before = text[i - 1].unicode();
        // A colon between digits is a time of day.
        const bool names = c == ':' && (before < '0' || before > '9' || i < 2 || text[i - 2].isLetter() ||
                                        i + 1 == text.size() || !text[i + 1].isDigit());
        if (names || c == '=' || c == '@' || c == '\\' || c == '>' || (c == '-' && before == '-') ||
            (c <= ' ' && (before == 'r' || before == 'R')))
            return true;
    }
    return false;
}

/// Where a quoted value ends: at a quote that is escaped no more than the one that began it.
qsizetype endOfQuoted(const QString& text, qsizetype start, QStringView quote)
{
    qsizetype end = text.indexOf(quote, start);
    while (end > start && text[end - 1] == '\\')
        end = text.indexOf(quote, end + 1);
    return end < 0 ? text.size() : end;
}

/// A pair of a name and a value, where it is quoted in an error or is part of broken JSON.
void findPairs(const QString& text, Replacements& secrets)
{
    constexpr auto anyCase = QRegularExpression::CaseInsensitiveOption;
    static const QRegularExpression nameFirst(
        R"re((?:name|key)\\*+(["'])\s*+:\s*+\\*+\1([^"'\\]{1,100}+)\\*+\1\s*+,\s*+\\*+\1\w{0,20}value\\*+\1\s*+:\s*+(\\*+\1))re",
        anyCase);
    static const QRegularExpression valueFirst(
        R"re(value\\*+(["'])\s*+:\s*+\\*+\1([^"']*?)\\*+\1\s*+,\s*+\\*+\1\w{0,20}(?:name|key)\\*+\1\s*+:\s*+\\*+\1([^"'\\]{1,100}+))re",
        anyCase);
    static const QRegularExpression field(
        R"re(\bname=\\*+(["'])([^"'\\]{1,100}+)\\*+\1[^<>]{0,200}?\bvalue=(\\*+\1))re", anyCase);
    for (const QRegularExpression* pattern : {&nameFirst, &field}) {
        for (const QRegularExpressionMatch& match : pattern->globalMatch(text)) {
            if (namesSecret(match.capturedView(2)))
                secrets.add(match.capturedEnd(), endOfQuoted(text, match.capturedEnd(), match.capturedView(3)));
        }
    }
    for (const QRegularExpressionMatch& match : valueFirst.globalMatch(text)) {
        if (namesSecret(match.capturedView(3)))
            secrets.add(match.capturedStart(2), match.capturedEnd(2));
    }
}

/// The length of the value that begins there, under that name.
qsizetype lengthOfValue(const QString& text, qsizetype start, const QRegularExpressionMatch& name)
{
    static const QRegularExpression value(
        R"(\\+"[^"\\]*+\\*"?|"(?:[^"\\]++|\\.)*+"?|'[^']*+'?|\d{4}(?:[ -]\d{3,6}){2,4}|)"
        R"((?:(?i)bearer |basic |digest |token )?[^\s&,;"'})]++)");
    static const QRegularExpression cookies(R"((?:[^\s;"'=]++=(?:"[^"\s]*+"|[^\s;"']*+)(?:;\s*+(?=[^\s;"'=]++=))?)++)");
    static const QRegularExpression element(R"(<!\[CDATA\[.*?(?:\]\]>|\z)|[^<]*+)",
                                            QRegularExpression::DotMatchesEverythingOption);
    const auto lengthBy = [&](const QRegularExpression& pattern) {
        return pattern
            .match(text, start, QRegularExpression::NormalMatch,
                   QRegularExpression::AnchorAtOffsetMatchOption |
                       QRegularExpression::DontCheckSubjectStringMatchOption)
            .capturedLength();
    };
    const QStringView rest = QStringView(text).sliced(start);
    if (name.capturedView().startsWith('<'))
        return lengthBy(element);
    if (rest.startsWith(secretMask()))
        return secretMask().size();
    if (rest.startsWith('{') || rest.startsWith('['))
        return rest.size(); // Where such a value ends cannot be told in prose.
    return std::max(lengthBy(value),
                    name.capturedView(2).contains(u"cookie", Qt::CaseInsensitive) ? lengthBy(cookies) : 0);
}

QString maskNamed(QString text)
{
    static const QRegularExpression urlPassword(R"((://[^\s:/@]{0,200}+:)[^\s/]{1,500}(?=@))");
    static const QRegularExpression login(R"(((?<!\S)(?:-u|--user)[ =]["']?[^\s:]{1,100}+:)[^\s"']++)");
    static const QRegularExpression signedUrl(R"(([?&](?:[\w-]{0,20}[-_])?sig(?:nature)?=)[^\s&"'\\]++)",
                                              QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression scheme(
        R"((\bbearer\s+|authorization\W{1,6}(?:basic|digest|token)\s+)[\w.~+/=-]{4,})",
        QRegularExpression::CaseInsensitiveOption);
    // The word before it, and the name: as in a header, a form or an assignment; an XML element; an option.
    static const QRegularExpression name(
        R"((?|(?:(?<![\w-])|(?<=%5B))(?:([A-Za-z]\w{0,30}+)(?:[ .\[]|\]\[|%5B))?([A-Za-z][\w-]{1,60}+)(?:[\])]|%5D| provided| given| supplied)?\\*+["']?\s?(?:=>|=\(|[=:])\s*+|)"
        R"(<()(?:\w+:)?([A-Za-z][\w-]{1,60}+)(?:\s+\w+:?\w*="[^"<>]*")?>|(?<!\S)--()([A-Za-z][\w-]{1,60}+)[ =](?!-)))");
    for (const QRegularExpression* before : {&urlPassword, &login, &signedUrl, &scheme})
        text.replace(*before, "\\1" + secretMask());
    Replacements secrets;
    if (text.contains(u"value", Qt::CaseInsensitive))
        findPairs(text, secrets);
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : name.globalMatch(text)) {
        if (match.capturedEnd() <= done ||
            !(namesSecret(match.capturedView(2)) || isSecretPhrase(match.capturedView(1), match.capturedView(2))))
            continue;
        done = match.capturedEnd() + lengthOfValue(text, match.capturedEnd(), match);
        if (done > match.capturedEnd())
            secrets.add(match.capturedEnd(), done);
    }
    return secrets.applyTo(text);
}

bool isLiteral(QStringView token, bool mayBeCut)
{
    return std::ranges::any_of(std::array<QStringView, 3>{u"true", u"false", u"null"},
                               [&](QStringView word) { return mayBeCut ? word.startsWith(token) : word == token; });
}

/// `depth` is in how many JSON strings the text lies.
QString maskAtDepth(const QString& text, QStringView name, int depth);

class JsonMasker {
public:
    JsonMasker(const QString& text, int depth) : m_text(text), m_json(text), m_depth(depth) {}

    /// Nothing if the text turns out not to be JSON. Text that was cut short still counts.
    std::optional<QString> masked()
    {
        for (qsizetype start = 0, end = 0; start < m_json.size(); start = end) {
            end = jsonTokenEnd(m_json, start);
            const QStringView token = m_json.sliced(start, end - start);
            const QChar first = token.front();
            if (first == '\'' || first == '\\' || first == '<' || first == '=' ||
                (first.isLetter() && !isLiteral(token, end == m_json.size())))
                return std::nullopt;
            if (first == '"' && m_json.sliced(skipJsonSpace(m_json, end)).startsWith(':'))
                end = readMember(token, skipJsonSpace(m_json, end) + 1);
            else if (first == '"' || first.isDigit())
                readValue(token, start);
            else
                readPunctuation(first, start);
        }
        return m_secrets.applyTo(m_text);
    }

private:
    /// An object or an array that is being read.
    struct Level {
        NameKind of = NameKind::Plain; ///< What its own name says.
        QStringView member;            ///< The latest. In an array, the array's.
        NameKind memberKind = NameKind::Plain;
        bool pairIsSecret = false;
        bool isArray = false;
        bool mayAlternate = false; ///< An array in which names and values may take turns, as headers do.
        qsizetype item = 0;
        std::pair<qsizetype, qsizetype> pairValue; ///< Where it lies, if it came before its name.
    };

    /// Returns where to go on.
    qsizetype readMember(QStringView token, qsizetype afterColon)
    {
        Level& level = m_levels.last();
        level.member = token;
        level.memberKind = token.contains('\\') ? kindOfName(unquotedJson(token)) : kindOfName(token);
        const NameKind kind = level.memberKind;
        const qsizetype value = skipJsonSpace(m_json, afterColon);
        if (m_json.sliced(value).startsWith(u"null"))
            return value;
        if (kind == NameKind::Secret || (kind == NameKind::Number && level.of == NameKind::Card) ||
            (kind == NameKind::PairValue && level.pairIsSecret)) {
            const qsizetype end = jsonValueEnd(m_json, value);
            m_secrets.add(value, end, quotedJson(secretMask()));
            return end;
        }
        if (kind == NameKind::PairValue)
            level.pairValue = {value, value};
        return value;
    }

    void readValue(QStringView token, qsizetype start)
    {
        Level& level = m_levels.last();
        if (level.mayAlternate && level.item % 2 == 0)
            level.pairIsSecret = !token.contains(' ') && namesSecret(token);
        else if (level.mayAlternate && level.pairIsSecret)
            return m_secrets.add(start, start + token.size(), quotedJson(secretMask()));
        if (level.memberKind == NameKind::PairName && namesSecret(token)) {
            level.pairIsSecret = true;
            if (const auto [from, to] = level.pairValue; to > from)
                m_secrets.add(from, to, quotedJson(secretMask()));
        }
        if (!mayHoldSecret(token))
            return;
        const QString inner = plainJson(token.toString());
        // In {"order": {"number": ...}} it is the outer name that tells.
        const bool byOuterName = level.memberKind == NameKind::Number && level.of == NameKind::Identifier;
        const QStringView name = byOuterName || level.member == u"\"key\"" ? u"id" : level.member;
        if (const QString hidden = maskAtDepth(inner, name, m_depth + 1); hidden != inner)
            m_secrets.add(start, start + token.size(), quotedJson(hidden));
    }

    void readPunctuation(QChar mark, qsizetype at)
    {
        Level& level = m_levels.last();
        if (mark == ',' && level.memberKind == NameKind::PairValue && level.pairValue.first > 0)
            level.pairValue.second = at;
        level.item += mark == ',' ? 1 : 0;
        if (mark == '{')
            m_levels << Level{.of = level.memberKind};
        else if (mark == '[')
            m_levels << Level{.member = level.member,
                              .memberKind = level.memberKind,
                              .isArray = true,
                              .mayAlternate = level.isArray || level.member.contains(u"header", Qt::CaseInsensitive)};
        else if ((mark == '}' || mark == ']') && m_levels.size() > 1)
            m_levels.removeLast();
    }

    const QString& m_text;
    QStringView m_json;
    int m_depth;
    QList<Level> m_levels{Level()};
    Replacements m_secrets;
};

/// An error often quotes an object, in which a name can depend on the one around it.
QString maskQuotedObjects(const QString& text, int depth)
{
    static const QRegularExpression opening(R"(\{\s*+")");
    Replacements objects;
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : opening.globalMatch(text)) {
        if (match.capturedStart() < end)
            continue;
        end = jsonValueEnd(text, match.capturedStart());
        const QString object = text.sliced(match.capturedStart(), end - match.capturedStart());
        objects.add(match.capturedStart(), end, JsonMasker(object, depth).masked().value_or(object));
    }
    return objects.applyTo(text);
}

QString maskAtDepth(const QString& text, QStringView name, int depth)
{
    constexpr int deepest = 8;
    const bool mayBeJson = looksLikeJson(text) || text.startsWith('"');
    if (depth > deepest && (mayBeJson || text.contains('{')))
        return secretMask();
    if (mayBeJson) {
        if (std::optional<QString> masked = JsonMasker(text, depth).masked())
            return *std::move(masked);
    }
    return maskShapes(mayHoldName(text) ? maskNamed(maskQuotedObjects(text, depth)) : text, name);
}

} // namespace

bool namesSecret(QStringView name)
{
    return kindOfName(name) == NameKind::Secret;
}

bool keyNamesSecret(const QString& key)
{
    static const QRegularExpression separator("[:./|#]");
    return std::ranges::any_of(key.split(separator), [](const QString& part) { return namesSecret(part); });
}

bool mayHoldSecret(QStringView text)
{
    return mayHoldName(text) || mayHaveSecretShape(text);
}

QString maskSecrets(const QString& text, QStringView name)
{
    return maskAtDepth(text, name, 0);
}

QString maskEmailAddresses(const QString& text, const QStringList& keys)
{
    static const QRegularExpression address(R"((?<![\w.+-])[\w.+-]{1,64}(?:@|%40)[\w-]++(?:\.[\w-]++)++)",
                                            QRegularExpression::UseUnicodePropertiesOption);
    Replacements addresses;
    for (const QRegularExpressionMatch& match : address.globalMatch(text)) {
        if (std::ranges::none_of(keys, [&](const QString& key) { return key.contains(match.capturedView()); }))
            addresses.add(match.capturedStart(), match.capturedEnd());
    }
    return addresses.applyTo(text);
}

} // namespace ledgerdesk
