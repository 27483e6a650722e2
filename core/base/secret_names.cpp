#include "core/base/secret_names.h"

#include "core/base/words.h"

#include <QHash>
#include <QRegularExpression>

namespace ledgerdesk {

namespace {

// These are matched against a name's words, joined by spaces.

constexpr QStringView phrases =
    uR"(pass ?(word|wd|phrase|code)|(api|private|access|secret|signing|encryption|license|licence|master|account|subscription) ?keys?\b|)"
    uR"((card|cc) ?(number|num|no|nr)\b|credit ?card|(security|verification|recovery|auth) ?codes?\b)";

NameKind judgeName(QStringView name)
{
    static const QRegularExpression secret(
        phrases.toString() +
        R"(|\bpwd\b|\bpass$|secret|token\b|^tokens$|(access|refresh|auth|api) tokens|authori[sz]ation|^auth$|credential|cookie|)"
        R"(\bjwt\b|\bbearer\b|^pan$|\bcv[vc]2?\b|^(otp|pin)$|(phpsessid|jsessionid)\b)");
    static const QRegularExpression pairName(
        R"(^(name|key|field|header|label|param|parameter)$|\b(field|header|param|parameter|attribute|variable) (name|key)$)");
    static const QRegularExpression pairValue(R"(\b(values?|val)$)");
    static const QRegularExpression card(R"(\b(cards?|cc)( (details|data|info))?$)");
    static const QRegularExpression number(R"(^(number|num|no|nr|code)$)");
    static const QRegularExpression identifier(
        R"(^(?!.*\bcard).*\b(ids?|keys?|ref|reference|sku|(order|invoice|tracking|transaction|txn|ticket|shipment|receipt)s?( ?(id|no|nr|num|number|code))?)$)");
    const QString words = wordsOf(name).join(' ');
    for (const auto& [kind, pattern] : {std::pair{NameKind::Secret, &secret},
                                        {NameKind::PairName, &pairName},
                                        {NameKind::PairValue, &pairValue},
                                        {NameKind::Card, &card},
                                        {NameKind::Number, &number},
                                        {NameKind::Identifier, &identifier}}) {
        if (pattern->match(words).hasMatch())
            return kind;
    }
    return NameKind::Plain;
}

} // namespace

NameKind kindOfName(QStringView name)
{
    constexpr qsizetype longestName = 100;
    constexpr qsizetype mostRemembered = 10'000;
    if (name.size() > longestName)
        return NameKind::Plain;
    thread_local QHash<QString, NameKind> remembered;
    const auto found = remembered.constFind(QString::fromRawData(name.data(), name.size()));
    if (found != remembered.cend())
        return *found;
    if (remembered.size() >= mostRemembered)
        remembered.clear();
    return *remembered.insert(name.toString(), judgeName(name));
}

bool isSecretPhrase(QStringView first, QStringView second)
{
    static const QRegularExpression phrase("(" + phrases.toString() + ")$");
    return !first.isEmpty() && phrase.match((wordsOf(first) + wordsOf(second)).join(' ')).hasMatch();
}

} // namespace ledgerdesk
