#pragma once

#include <QList>
#include <QStringEncoder>

namespace ledgerdesk {

inline QList<QByteArray> asPeopleSaveIt(const QString& text)
{
    const QString windows = QString(text).replace('\n', "\r\n");
    return {text.toUtf8(), "\xEF\xBB\xBF" + windows.toUtf8(),
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(windows), text.trimmed().toUtf8()};
}

} // namespace ledgerdesk
