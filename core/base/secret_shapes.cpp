#include "core/base/secret_shapes.h"

#include "core/base/secret_names.h"

#include <QRegularExpression>

#include <ranges>

namespace ledgerdesk {

namespace {

constexpr int fewestCardDigits = 14;

bool isDigit(QChar c)
{
    return c >= '0' && c <= '9';
}

/// By its issuer's prefix, its length and its check digit. Only in groups may it be longer than 16 digits, since many
/// ids have 18 or 19.
bool isCardNumber(QString number)
{
    static const QRegularExpression issued(R"(\A((4\d|5[0-8]|2[2-7]|35|6[0-7])\d{14}|3[47]\d{13}|3[068]\d{12})\z)");
    static const QRegularExpression longer(R"(\A[456]\d{3}([ -]\d{4}){3}[ -]\d{3}\z)");
    const bool isLonger = longer.match(number).hasMatch();
    number.removeIf(std::not_fn(isDigit));
    int sum = 0;
    for (const auto& [place, c] : std::views::enumerate(std::as_const(number) | std::views::reverse)) {
        const int value = c.digitValue() * (place % 2 == 0 ? 1 : 2);
        sum += value / 10 + value % 10;
    }
    return sum % 10 == 0 && (isLonger || issued.match(number).hasMatch());
}

bool namesIdentifier(QStringView name)
{
    return kindOfName(name) == NameKind::Identifier || name == u"key";
}

QString maskCardNumbers(const QString& text, QStringView name)
{
    // Not as part of a longer word, path or decimal. Each form is tried by itself, since a date may follow.
    static const QRegularExpression number(
        R"((?<![\w-]|\d[.,])(?:\d{14,16}|\d{4}([ -])\d{6}\1\d{4,5}|(\d{4}([ -])\d{4}\3\d{4}\3\d{4})(?:\3\d{3})?)(?![\w]|[-.]\d))");
    static const QRegularExpression lastWords(R"(((?:[A-Za-z]\w*+[ .]{1,2})?[A-Za-z]\w*+)\W{1,5}\z)");
    QString masked;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : number.globalMatch(text)) {
        const int part = isCardNumber(match.captured()) ? 0 : 2;
        if (part != 0 && !isCardNumber(match.captured(part)))
            continue;
        constexpr qsizetype mostBefore = 40;
        const qsizetype start = match.capturedStart();
        const QString before = text.sliced(std::max<qsizetype>(start - mostBefore, 0), std::min(start, mostBefore));
        if (match.capturedLength() == text.size() ? namesIdentifier(name)
                                                  : namesIdentifier(lastWords.match(before).capturedView(1)))
            continue;
        masked += text.sliced(done, start - done) + secretMask();
        done = match.capturedEnd(part);
    }
    return done == 0 ? text : masked + text.sliced(done);
}

int longestDigitRun(QStringView text)
{
    int longest = 0;
    int run = 0;
    for (const QChar c : text) {
        if (isDigit(c))
            longest = std::max(longest, ++run);
        else if (c != ' ' && c != '-')
            run = 0;
    }
    return longest;
}

const QRegularExpression& issuedSecret()
{
    static const QRegularExpression pattern(
        R"((?<![A-Za-z0-9])(?:)"
        R"((?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|shp(?:at|ca|pa|ss)|npm|sb_secret|sbp|dop_v1|hf)_[A-Za-z0-9][\w+/=-]{5,}+|)"
        R"((?:xox[abeprs]|xapp|glpat|sq0(?:atp|csp)|xkeysib|GOCSPX)-[\w-]{8,}+|sk-(?=[\w-]*?[A-Z])[\w-]{20,}+|)"
        R"((?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}+|ya29\.[\w.-]{20,}+|SG\.[\w-]{16,}+\.[\w-]*+|)"
        R"(eyJ[\w-]{8,}+\.[\w.-]*+|(?:bot)?\d{8,10}:AA[\w-]{30,}+|)"
        R"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^"']*?(?:-----END [A-Z ]+-----|(?=["'])|\z)|)"
        // Of a webhook, the path is the password.
        R"((?:hooks\.slack\.com\\?/\w+|discord(?:app)?\.com\\?/api\\?/(?:v\d+\\?/)?webhooks|(?:webhook|outlook)\.office(?:365)?\.com\\?/\w+|)"
        R"(chat\.googleapis\.com\\?/v1|hooks\.zapier\.com\\?/hooks|logic\.azure\.com(?::443)?\\?/workflows)\\?/\K(?:[^\s"'<>\\\[]|\\/)++|)"
        R"(\w*+/hooks/\K[a-z0-9]{26}\b))");
    return pattern;
}

} // namespace

bool mayHaveSecretShape(QStringView text)
{
    // Each of the shapes has a long run of these characters, and not of digits and hyphens alone.
    constexpr int shortest = 12;
    int run = 0;
    bool isHex = true;
    for (const QChar c : text) {
        const char16_t code = c.unicode();
        const bool hex = isDigit(c) || (code >= 'a' && code <= 'f') || code == '-' || code == '.' || code == ':';
        if (!hex && (code < 'A' || code > 'z') && code != '/') {
            run = 0;
            isHex = true;
            continue;
        }
        isHex = isHex && (hex || code == 'T' || code == 'Z');
        if (++run >= shortest && !isHex)
            return true;
    }
    return longestDigitRun(text) >= fewestCardDigits || text.contains(u"-----BEGIN");
}

QString maskShapes(QString text, QStringView name)
{
    if (!mayHaveSecretShape(text))
        return text;
    text.replace(issuedSecret(), secretMask());
    return longestDigitRun(text) >= fewestCardDigits ? maskCardNumbers(text, name) : text;
}

QString secretMask()
{
    return QStringLiteral("[masked]");
}

} // namespace ledgerdesk
