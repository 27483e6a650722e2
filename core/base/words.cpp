#include "core/base/words.h"

namespace ledgerdesk {

QStringList wordsOf(QStringView name)
{
    QStringList words;
    bool inWord = false;
    for (qsizetype i = 0; i < name.size(); ++i) {
        if (!name[i].isLetterOrNumber()) {
            inWord = false;
            continue;
        }
        const bool hump =
            inWord && name[i].isUpper() && (!name[i - 1].isUpper() || (i + 1 < name.size() && name[i + 1].isLower()));
        if (!inWord || hump)
            words << QString();
        words.last() += name[i].toLower();
        inWord = true;
    }
    return words;
}

} // namespace ledgerdesk
