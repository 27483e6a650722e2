#include "core/ledger/key_list.h"

#include "core/base/text.h"

#include <QFile>
#include <QRegularExpression>
#include <QTextStream>

namespace ledgerdesk {

namespace {

constexpr qsizetype longestList = 32'000'000;

QString keyOnLine(QString line)
{
    // Empty cells beside the key come along as separators.
    static const QRegularExpression trimmings(
        R"(^[\s\x{200B}\x{FEFF},;]*+(?:[-*\x{2022}]\s+)?|(?<![\s,;])[\s\x{200B},;]++$)",
        QRegularExpression::UseUnicodePropertiesOption);
    line.remove(trimmings);
    if (line.size() >= 2 && line.startsWith('"') && line.endsWith('"'))
        return line.sliced(1).chopped(1).replace("\"\"", "\"");
    if (line.size() >= 2 && line.startsWith('`') && line.endsWith('`'))
        return line.sliced(1).chopped(1);
    return line;
}

} // namespace

Result<QStringList> parseKeyList(const QString& text)
{
    static const QRegularExpression lineBreak("\r\n?|\n");
    const auto tooLong = [] {
        return fail(
            Error::Kind::Usage,
            tr("The list is too long: the limit is %1 keys and 32 million characters.").arg(formatCount(mostKeys)));
    };
    if (text.size() > longestList)
        return tooLong();
    QStringList keys;
    qsizetype number = 0;
    for (const QString& line : text.split(lineBreak)) {
        ++number;
        const QString key = keyOnLine(line);
        if (key.contains('\t'))
            return fail(Error::Kind::Usage,
                        tr("Line %1 of the list has several columns. Copy only the column of keys.").arg(number));
        if (key.contains(QChar::Null) || key.contains(QChar::ReplacementCharacter))
            return fail(Error::Kind::Usage,
                        tr("Line %1 of the list is not UTF-8 text. Save the list as UTF-8.").arg(number));
        if (!key.isEmpty())
            keys << key;
        if (keys.size() > mostKeys)
            return tooLong();
    }
    keys.removeDuplicates();
    if (keys.isEmpty())
        return fail(Error::Kind::Usage, tr("The list has no keys in it."));
    return keys;
}

Result<QStringList> readKeyList(const QString& path)
{
    QFile file(path);
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly)))
        return fail(tr("Cannot read %1: %2.").arg(path, file.errorString()));
    return parseKeyList(QTextStream(&file).read(longestList + 1));
}

} // namespace ledgerdesk
