#include "core/connect/ssh_questions.h"

#include <cstdio>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace ledgerdesk {

namespace {

constexpr const char* pathVariable = "LEDGERDESK_SSH_QUESTIONS";

Descriptor attached(const QString& path, int (*attach)(int, const sockaddr*, socklen_t))
{
    Descriptor end(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    sockaddr_un place{.sun_family = AF_UNIX};
    qstrncpy(place.sun_path, qPrintable(path), sizeof(place.sun_path));
    return attach(end.number(), reinterpret_cast<const sockaddr*>(&place), sizeof(place)) == 0 ? std::move(end)
                                                                                               : Descriptor();
}

void sendLine(const Descriptor& end, const QByteArray& text)
{
    const QByteArray line = text + '\n';
    send(end.number(), line.constData(), line.size(), MSG_NOSIGNAL);
}

/// Empty if the other end has gone.
QByteArray receiveLine(const Descriptor& end)
{
    QByteArray line(8192, Qt::Uninitialized);
    line.resize(std::max<qsizetype>(recv(end.number(), line.data(), line.size(), 0), 0));
    return line;
}

} // namespace

SshQuestions::SshQuestions(QString path) : m_path(std::move(path)), m_listener(attached(m_path, bind))
{
    listen(m_listener.number(), 1);
}

QProcessEnvironment SshQuestions::environment() const
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("SSH_ASKPASS", QString("/proc/%1/exe").arg(getpid()));
    environment.insert("SSH_ASKPASS_REQUIRE", "force");
    environment.insert(pathVariable, m_path);
    return environment;
}

std::optional<SshQuestion> SshQuestions::next(Duration patience)
{
    pollfd waiting{m_listener.number(), POLLIN, 0};
    if (poll(&waiting, 1, static_cast<int>(patience.count())) <= 0)
        return std::nullopt;
    m_asker = Descriptor(accept4(m_listener.number(), nullptr, nullptr, SOCK_CLOEXEC));
    return SshQuestion{QString::fromUtf8(receiveLine(m_asker)).trimmed()};
}

void SshQuestions::answer(const QString& text)
{
    sendLine(std::exchange(m_asker, Descriptor()), text.toUtf8());
}

std::optional<int> relaySshQuestion(int argc, char** argv)
{
    if (argc != 2 || !qEnvironmentVariableIsSet(pathVariable))
        return std::nullopt;
    if (qgetenv("SSH_ASKPASS_PROMPT") == "none") // Only a reminder to touch a key.
        return 0;
    const Descriptor end = attached(qEnvironmentVariable(pathVariable), connect);
    sendLine(end, argv[1]);
    const QByteArray answer = receiveLine(end);
    return answer.isEmpty() || std::fputs(answer.constData(), stdout) < 0 ? 1 : 0;
}

} // namespace ledgerdesk
