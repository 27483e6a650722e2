#include "core/base/glob.h"

namespace ledgerdesk {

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
