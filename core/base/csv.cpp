#include "core/base/csv.h"

#include <QStringEncoder>

namespace ledgerdesk {

bool readsAsFormula(QStringView text)
{
    if (text.startsWith('\t') || text.startsWith('\r'))
        return true;
    text = text.trimmed();
    if (text.isEmpty() || (text[0] != '=' && text[0] != '+' && text[0] != '-' && text[0] != '@'))
        return false;
    const bool negativeNumber = text[0] == '-' && text.size() > 1 && std::ranges::all_of(text.sliced(1), [](QChar c) {
                                    return (c >= '0' && c <= '9') || c == '.';
                                });
    return !negativeNumber;
}

QString tabSeparated(const QList<QStringList>& rows)
{
    QByteArray table;
    for (const QStringList& row : rows) {
        for (qsizetype index = 0; index < row.size(); ++index) {
            appendField(table, row[index], '\t');
            table += index + 1 < row.size() ? '\t' : '\n';
        }
    }
    return QString::fromUtf8(table);
}

void appendField(QByteArray& out, QStringView text, char separator)
{
    // Semicolons too: where they are the separator, what follows one would begin a cell.
    const bool quoted = std::ranges::any_of(text, [&](QChar c) {
        const char16_t code = c.unicode();
        return c == QLatin1Char(separator) || code == '"' || code == ';' ||
               (code < ' ' && (code == '\n' || code == '\r' || code == '\t'));
    });
    const qsizetype start = out.size();
    out.resize(start + text.size() * 3 + 3);
    char* end = out.data() + start;
    if (quoted)
        *end++ = '"';
    if (readsAsFormula(text))
        *end++ = '\'';
    QStringEncoder encoder(QStringEncoder::Utf8, QStringEncoder::Flag::Stateless);
    for (qsizetype quote = quoted ? text.indexOf('"') : -1; quote >= 0; quote = text.indexOf('"')) {
        end = encoder.appendToBuffer(end, text.first(quote + 1));
        *end++ = '"';
        text = text.sliced(quote + 1);
    }
    end = encoder.appendToBuffer(end, text);
    if (quoted)
        *end++ = '"';
    out.resize(end - out.constData());
}

QStringList takeRecord(QStringView& text, QChar separator)
{
    QStringList fields(1);
    bool quoted = false;
    qsizetype fieldStart = 0;
    qsizetype at = 0;
    while (at < text.size()) {
        const QChar c = text[at++];
        if (c == '"' && quoted && text.sliced(at).startsWith('"')) {
            fields.last() += text[at++];
        } else if (c == '"' && (quoted || at == fieldStart + 1)) {
            quoted = !quoted;
        } else if (quoted || (c != separator && c != '\n' && c != '\r')) {
            fields.last() += c;
        } else if (c == separator) {
            fields << QString();
            fieldStart = at;
        } else {
            at += c == '\r' && text.sliced(at).startsWith('\n') ? 1 : 0;
            break;
        }
    }
    text = text.sliced(at);
    return fields;
}

} // namespace ledgerdesk
