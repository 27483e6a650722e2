#include "tests/support/program.h"

#include <QFile>
#include <QProcess>

namespace ledgerdesk {

namespace {

QStringList commandFor(const QStringList& arguments)
{
    return QStringList(qEnvironmentVariable("LEDGERDESK_PROGRAM", LEDGERDESK_PROGRAM)) + arguments;
}

Ran run(const QStringList& command, const QMap<QString, QString>& environment)
{
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    variables.remove("QT_QPA_PLATFORM");
    for (const QString& name : environment.keys())
        variables.insert(name, environment[name]);
    QProcess process;
    process.setProcessEnvironment(variables);
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(command.first(), command.sliced(1));
    if (!process.waitForFinished(600'000) || process.exitStatus() != QProcess::NormalExit)
        throw std::runtime_error("ledgerdesk did not end normally: " + process.readAllStandardError().toStdString());
    return {process.exitCode(), QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

} // namespace

Ran runProgram(const QStringList& arguments, const QMap<QString, QString>& environment)
{
    return run(commandFor(arguments), environment);
}

Ran runProgramIn(const QString& script, const QStringList& arguments)
{
    return run(QStringList{"bash", "-c", script, "bash"} + commandFor(arguments), {});
}

QString readFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

QString outputOf(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    if (!process.waitForFinished(120'000) || process.exitCode() != 0)
        throw std::runtime_error((program + " failed: " + process.readAllStandardError()).toStdString());
    return QString::fromUtf8(process.readAllStandardOutput());
}

} // namespace ledgerdesk
