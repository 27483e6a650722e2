#include "core/base/csv_reader.h"

namespace ledgerdesk {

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
