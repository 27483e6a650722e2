#pragma once

#include "tests/support/program.h"
#include "tests/support/servers.h"

#include <QDeadlineTimer>

#include <csignal>
#include <thread>

namespace ledgerdesk {

/// Throws if it does not come true within a minute.
inline void waitUntil(const std::function<bool()>& condition, const QString& what)
{
    for (const QDeadlineTimer deadline(1min); !condition(); std::this_thread::sleep_for(20ms)) {
        if (deadline.hasExpired())
            throw std::runtime_error("Waited in vain for " + what.toStdString());
    }
}

/// The real executable, for a command that runs until it is stopped.
class BackgroundProgram {
public:
    explicit BackgroundProgram(const QStringList& arguments)
    {
        m_process.setStandardInputFile(QProcess::nullDevice());
        m_process.setStandardOutputFile(m_folder.filePath("out"));
        m_process.setStandardErrorFile(m_folder.filePath("err"));
        m_process.start(qEnvironmentVariable("LEDGERDESK_PROGRAM", LEDGERDESK_PROGRAM), arguments);
        m_process.waitForStarted();
    }
    ~BackgroundProgram() { end(SIGKILL); }
    Q_DISABLE_COPY_MOVE(BackgroundProgram)

    QString out() const { return readFile(m_folder.filePath("out")); }
    QString err() const { return readFile(m_folder.filePath("err")); }
    void untilPrinted(const QString& text) const
    {
        waitUntil([&] { return out().contains(text); }, text);
    }

    qint64 residentKilobytes() const
    {
        return readFile(QString("/proc/%1/statm").arg(m_process.processId())).section(' ', 1, 1).toLongLong() *
               getpagesize() / 1024;
    }

    /// Returns its exit status.
    int end(int signal)
    {
        if (m_process.state() != QProcess::NotRunning)
            kill(static_cast<pid_t>(m_process.processId()), signal);
        m_process.waitForFinished();
        return m_process.exitCode();
    }

private:
    QTemporaryDir m_folder;
    QProcess m_process;
};

} // namespace ledgerdesk
