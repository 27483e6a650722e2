#include "core/base/text.h"

#include <QCoreApplication>
#include <QLocale>

namespace ledgerdesk {

QString tr(const char* text)
{
    return QCoreApplication::translate("ledgerdesk", text);
}

namespace {

QLocale numberLocale()
{
    // The C locale groups no digits, and 10000000 is hard to read at night.
    return QLocale().language() == QLocale::C ? QLocale(QLocale::English) : QLocale();
}

bool steersDisplay(QChar character)
{
    const char16_t code = character.unicode();
    return character.category() == QChar::Other_Control || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

} // namespace

QString formatCount(qint64 count)
{
    return numberLocale().toString(count);
}

QString counted(qint64 count, const QString& one, const QString& many)
{
    return (count == 1 ? one : many).arg(formatCount(count));
}

QString countedRuns(qint64 count)
{
    return counted(count, tr("%1 run"), tr("%1 runs"));
}

QString formatPercent(double share)
{
    if (share > 0 && share < 0.0005)
        return "<" + formatPercent(0.001);
    return numberLocale().toString(share * 100, 'f', 1) + '%';
}

QString formatBytes(qint64 bytes)
{
    return bytes == 1 ? tr("1 byte") : numberLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

QString printable(const QString& text)
{
    if (std::ranges::none_of(text, steersDisplay))
        return text;
    QString shown;
    for (const QChar character : text) {
        if (character == '\n')
            shown += "\\n";
        else if (character == '\t')
            shown += "\\t";
        else if (steersDisplay(character))
            shown += QString("\\u%1").arg(static_cast<uint>(character.unicode()), 4, 16, QChar('0'));
        else
            shown += character;
    }
    return shown;
}

QString listed(const QStringList& names)
{
    constexpr qsizetype most = 12;
    return names.mid(0, most).join(", ") +
           (names.size() > most ? tr(" and %1 more").arg(names.size() - most) : QString());
}

QString elided(const QString& text, qsizetype length)
{
    if (text.size() <= length)
        return text;
    return text.left(text[length - 2].isHighSurrogate() ? length - 2 : length - 1) + QChar(0x2026);
}

} // namespace ledgerdesk
