#include "core/connect/ssh_process.h"

#include "core/base/text.h"
#include "core/base/whole_file.h"

#include <QFile>

#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

namespace ledgerdesk {

namespace {

// Its input closes when we end, even by SIGKILL. Then the whole group goes, with the processes for any jump hosts.
constexpr QLatin1StringView script(R"(exec 3<&0
(read -r _ <&3; rm -rf "$0"; kill -s KILL 0) >/dev/null 2>&1 &
exec ssh "$@" </dev/null >/dev/null 2>>"$0/log" 3<&-)");

/// As exec takes them.
class Words {
public:
    explicit Words(const QStringList& texts)
    {
        for (const QString& text : texts) {
            m_bytes << text.toLocal8Bit();
            m_pointers << m_bytes.last().data();
        }
        m_pointers << nullptr;
    }

    char* const* get() const { return m_pointers.constData(); }

private:
    QByteArrayList m_bytes;
    QList<char*> m_pointers;
};

} // namespace

SshProcess::~SshProcess()
{
    if (isRunning() && kill(-m_process, SIGKILL) == 0)
        waitpid(m_process, nullptr, 0);
}

// Not a QProcess, which belongs to one thread.
Result<> SshProcess::start(const QStringList& arguments, const QProcessEnvironment& environment)
{
    std::array<int, 2> ends{};
    if (!m_folder.isValid() || pipe2(ends.data(), O_CLOEXEC) != 0)
        return fail(tr("ssh cannot be started: %1.").arg(systemError()));
    const Descriptor input(ends[0]);
    m_lifeline = Descriptor(ends[1]);

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input.number(), STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    // In a session of its own, since Ctrl+C must leave a repair the link on which to finish its batch.
    posix_spawnattr_t settings;
    posix_spawnattr_init(&settings);
    posix_spawnattr_setflags(&settings, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawn(&m_process, "/bin/sh", &files, &settings,
                                  Words(QStringList{"sh", "-c", script, m_folder.path()} + arguments).get(),
                                  Words(environment.toStringList()).get());
    posix_spawnattr_destroy(&settings);
    posix_spawn_file_actions_destroy(&files);
    return error == 0 ? Result<>() : fail(tr("ssh cannot be started: %1.").arg(qt_error_string(error)));
}

bool SshProcess::isRunning()
{
    if (m_process != 0 && waitpid(m_process, nullptr, WNOHANG) != 0)
        m_process = 0;
    return m_process != 0;
}

QString SshProcess::takeComplaint()
{
    QFile log(path("log"));
    if (!log.open(QIODevice::ReadOnly) || !log.seek(std::max(m_read, log.size() - 4000)))
        return {};
    QStringList lines = QString::fromLocal8Bit(log.readAll()).remove('\r').split('\n', Qt::SkipEmptyParts);
    m_read = log.pos();
    lines.removeDuplicates();
    return printable(lines.last(std::min<qsizetype>(lines.size(), 3)).join(' '));
}

} // namespace ledgerdesk
