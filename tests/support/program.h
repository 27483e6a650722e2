#pragma once

#include <QJsonDocument>
#include <QMap>
#include <QStringList>

namespace ledgerdesk {

struct Ran {
    int status = 0;
    QString out;
    QString err;

    QJsonDocument json() const { return QJsonDocument::fromJson(out.toUtf8()); }
};

/// Runs the real executable to its end, with no display. The variable LEDGERDESK_PROGRAM names another build of it.
Ran runProgram(const QStringList& arguments, const QMap<QString, QString>& environment = {});

/// The same from a shell script, in which "$@" stands for the program and its arguments.
Ran runProgramIn(const QString& script, const QStringList& arguments);

QString readFile(const QString& path);

/// What another program prints. If it fails, this throws.
QString outputOf(const QString& program, const QStringList& arguments);

} // namespace ledgerdesk
