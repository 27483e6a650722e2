#include "tests/support/bastion.h"

#include "core/base/whole_file.h"
#include "tests/support/expect.h"
#include "tests/support/program.h"

#include <QDir>
#include <QStandardPaths>

#include <csignal>
#include <pwd.h>

namespace ledgerdesk {

Bastion::Bastion(const QString& settings, const QString& passphrase) : Server("daemon", SIGKILL)
{
    if (qEnvironmentVariableIsEmpty("LEDGERDESK_SSHD"))
        throw std::runtime_error("LEDGERDESK_SSHD must name an sshd, as it does under ./dev test");
    outputOf("ssh-keygen", {"-q", "-t", "ed25519", "-N", passphrase, "-f", m_client.filePath("key")});
    runToEnd({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "host_key"});
    write("authorized_keys", readFile(m_client.filePath("key.pub")));
    write("sshd_config",
          QString("ListenAddress 127.0.0.1:%1\nHostKey %2\nAuthorizedKeysFile %3\nStrictModes no\n"
                  "PidFile none\nPasswordAuthentication no\nKbdInteractiveAuthentication no\nPerSourcePenalties no\n")
              .arg(QString::number(m_port), path("host_key"), path("authorized_keys")));

    const QString configuration = QString("%1\nHost *-behind\nProxyJump %2\nHost bastion-*\nHostName 127.0.0.1\nPort "
                                          "%3\nUser %4\nIdentityFile %5/key\n"
                                          "IdentityAgent none\nUserKnownHostsFile %5/known_hosts\n")
                                      .arg(settings, name(), QString::number(m_port),
                                           geteuid() == 0 ? "daemon" : getpwuid(geteuid())->pw_name, m_client.path());
    must(WholeFile::save(m_client.filePath("config"), configuration.toUtf8()));
    must(WholeFile::save(m_client.filePath("ssh"),
                         QString("#!/bin/sh\nexec %1 -F %2 \"$@\"\n")
                             .arg(QStandardPaths::findExecutable("ssh"), m_client.filePath("config"))
                             .toUtf8()));
    QFile::setPermissions(m_client.filePath("ssh"), QFile::ReadOwner | QFile::ExeOwner);
    qputenv("PATH", m_client.path().toUtf8() + ':' + m_usualPath);
    start();
}

Bastion::~Bastion()
{
    qputenv("PATH", m_usualPath);
}

QStringList Bastion::command() const
{
    return {qEnvironmentVariable("LEDGERDESK_SSHD"), "-D", "-e", "-f", path("sshd_config")};
}

bool Bastion::isUp() const
{
    return readFile(path("log")).contains("Server listening");
}

void Bastion::trustItsKey() const
{
    must(WholeFile::save(
        m_client.filePath("known_hosts"),
        QString("[127.0.0.1]:%1 %2").arg(QString::number(m_port), readFile(path("host_key.pub"))).toUtf8()));
}

QString Bastion::knownHosts() const
{
    return readFile(m_client.filePath("known_hosts"));
}

QList<pid_t> Bastion::clients() const
{
    QList<pid_t> found;
    for (const QString& process : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
        QFile line("/proc/" + process + "/cmdline");
        if (line.open(QIODevice::ReadOnly) && line.readAll().contains(m_client.filePath("config").toUtf8()))
            found << process.toInt();
    }
    return found;
}

} // namespace ledgerdesk
