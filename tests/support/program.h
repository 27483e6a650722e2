#pragma once

#include <QJsonDocument>
#include <QStringList>

namespace ledgerdesk {

struct Ran {
    int status = 0;
    QString out;
    QString err;

    QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }
};

/// Runs the real executable to its end, with no display.
Ran runProgram(const QStringList& arguments, const QMap<QString, QString>& environment = {});

QString readFile(const QString& path);

} // namespace ledgerdesk
