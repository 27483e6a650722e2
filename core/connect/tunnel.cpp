#include "core/connect/tunnel.h"

#include "core/base/text.h"
#include "core/connect/ssh_host.h"
#include "core/connect/ssh_process.h"
#include "core/connect/ssh_questions.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

#include <map>
#include <mutex>
#include <netinet/in.h>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

/// What a short run of ssh prints, if it succeeds.
std::optional<QString> outputOfSsh(const QStringList& arguments)
{
    QProcess ssh;
    ssh.setStandardInputFile(QProcess::nullDevice());
    ssh.start("ssh", arguments);
    if (!ssh.waitForFinished(10'000) || ssh.exitStatus() != QProcess::NormalExit || ssh.exitCode() != 0)
        return std::nullopt;
    return QString::fromLocal8Bit(ssh.readAllStandardOutput());
}

/// What the user's configuration may not change: a login that does nothing but forward our ports, and stays with us.
QStringList ownSettings(const QStringList& destination)
{
    // A configuration that refuses unknown keys is obeyed. One that would accept them is not.
    const bool refuses =
        outputOfSsh(QStringList("-G") + destination).value_or(QString()).contains("\nstricthostkeychecking true\n");
    QStringList arguments{"-N", "-T", "-a", "-x"};
    for (const char* setting :
         {refuses ? "StrictHostKeyChecking=yes" : "StrictHostKeyChecking=ask", "ControlMaster=yes", "ControlPersist=no",
          "ForkAfterAuthentication=no", "ClearAllForwardings=yes", "PermitLocalCommand=no", "RemoteCommand=none",
          "LogLevel=INFO", "ConnectTimeout=10", "ServerAliveInterval=5", "ServerAliveCountMax=3"})
        arguments << "-o" << setting;
    return arguments;
}

int freePort()
{
    const Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(place);
    auto* generic = reinterpret_cast<sockaddr*>(&place);
    const bool found = bind(probe.number(), generic, size) == 0 && getsockname(probe.number(), generic, &size) == 0;
    return found ? ntohs(place.sin_port) : 0;
}

class Tunnel {
public:
    /// It is never destroyed, since a thread that is still connecting may outlast the program's statics.
    static Tunnel& through(const QString& via)
    {
        static std::mutex mutex;
        static auto& all = *new std::map<QString, Tunnel>;
        const std::scoped_lock lock(mutex);
        return all.try_emplace(via, via).first->second;
    }

    explicit Tunnel(QString via) : m_via(std::move(via)) {}

    /// Held for every other call. Whoever has it may be waiting for the operator.
    Result<std::unique_lock<std::timed_mutex>> take(const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex, std::defer_lock);
        while (!lock.try_lock_for(50ms)) {
            if (stop.stop_requested())
                return cancelled();
        }
        return lock;
    }

    Result<> logIn(const AnswerSsh& answer, const std::stop_token& stop)
    {
        if (m_ssh && m_ssh->isRunning())
            return {};
        if (!answer && !m_rest.hasExpired())
            return fail(m_failure);
        m_ports.clear();
        Result<> started = start(answer, stop);
        if (started || started.error().kind == Kind::Cancelled)
            return started;
        // A bastion bans those who keep failing to log in.
        m_failure = started.error();
        m_rest.setRemainingTime(m_failure.message.contains("Permission denied") ? Duration(5min) : Duration(1s));
        return started;
    }

    Result<int> portFor(const QString& target)
    {
        // Only ssh's word that it holds a port shows that nobody else took it meanwhile.
        for (int tries = 0; tries < 3 && !m_ports.contains(target); ++tries) {
            const int port = freePort();
            if (outputOfSsh({"-F", "/dev/null", "-S", m_ssh->path("control"), "-O", "forward", "-L",
                             QString("127.0.0.1:%1:").arg(port) + target, "tunnel"}))
                m_ports[target] = port;
        }
        if (!m_ports.contains(target))
            return failure(m_ssh->takeComplaint());
        return m_ports[target];
    }

    QString takeComplaint() { return m_ssh ? m_ssh->takeComplaint() : QString(); }

private:
    std::unexpected<Error> failure(const QString& why) const
    {
        return fail(Kind::Unreachable, tr("There is no tunnel through %1. %2").arg(m_via, why));
    }

    Result<> start(const AnswerSsh& answer, const std::stop_token& stop)
    {
        m_ssh.reset();
        const QStringList destination = TRY(sshArgumentsFor(m_via));
        if (QStandardPaths::findExecutable("ssh").isEmpty())
            return failure(tr("ssh is not installed."));
        std::optional<SshQuestions>
            questions; // It goes last: ssh would take a question cut short for an empty password.
        auto ssh = std::make_unique<SshProcess>();
        questions.emplace(ssh->path("questions"));
        TRY(ssh->start(ownSettings(destination) + QStringList{"-S", ssh->path("control")} + destination,
                       questions->environment()));

        constexpr Duration patience = 1min;
        for (QDeadlineTimer deadline(patience); !QFileInfo::exists(ssh->path("control"));) {
            if (const std::optional<SshQuestion> question = questions->next(5ms)) {
                const std::optional<QString> reply = answer ? answer(*question) : std::nullopt;
                if (!reply && !stop.stop_requested())
                    return failure(tr("ssh asks something that was not answered. To answer it, open this ledger in the "
                                      "window or on a terminal.\n%1")
                                       .arg(question->text));
                if (reply)
                    questions->answer(*reply);
                deadline.setRemainingTime(patience);
            }
            if (stop.stop_requested())
                return cancelled();
            if (!ssh->isRunning())
                return failure(ssh->takeComplaint());
            if (deadline.hasExpired())
                return failure(tr("ssh has not logged in after a minute."));
        }
        ssh->takeComplaint(); // A banner is none.
        m_ssh = std::move(ssh);
        return {};
    }

    QString m_via;
    std::timed_mutex m_mutex;
    std::unique_ptr<SshProcess> m_ssh;
    QHash<QString, int> m_ports;
    Error m_failure;
    QDeadlineTimer m_rest{0};
};

} // namespace

Result<> logInOverSsh(const QString& via, const AnswerSsh& answer, const std::stop_token& stop)
{
    Tunnel& tunnel = Tunnel::through(via);
    const auto lock = TRY(tunnel.take(stop));
    return tunnel.logIn(answer, stop);
}

Result<int> tunnelTo(const QString& via, const QString& host, int port, const std::stop_token& stop)
{
    const QString target = TRY(forwardedHost(host)) + ':' + QString::number(port);
    Tunnel& tunnel = Tunnel::through(via);
    const auto lock = TRY(tunnel.take(stop));
    TRY(tunnel.logIn({}, stop));
    return tunnel.portFor(target);
}

Error withTunnelTrouble(Error error, const QString& via)
{
    if (via.isEmpty() || error.kind != Kind::Unreachable)
        return error;
    const std::stop_source impatient;
    impatient.request_stop();
    Tunnel& tunnel = Tunnel::through(via);
    const auto lock = tunnel.take(impatient.get_token());
    if (const QString said = lock ? tunnel.takeComplaint() : QString(); !said.isEmpty())
        error.message += ' ' + tr("Through %1, ssh says: %2").arg(via, said);
    return error;
}

} // namespace ledgerdesk
