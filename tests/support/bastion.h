#pragma once

#include "tests/support/servers.h"

namespace ledgerdesk {

/// A real sshd on loopback. While it lives, `ssh` on the PATH is the real one, with a configuration of its own in which
/// `name()` leads there, and `name() + "-behind"` does so with itself as a jump host.
class Bastion : public Server {
public:
    /// `settings` go at the top of that configuration.
    explicit Bastion(const QString& settings = {}, const QString& passphrase = {});
    ~Bastion() override;
    Q_DISABLE_COPY_MOVE(Bastion)

    Address address() const override { return {}; }
    QString name() const { return "bastion-" + QString::number(m_port); }
    void trustItsKey() const;
    QString knownHosts() const;
    /// The processes of ssh that use it.
    QList<pid_t> clients() const;

protected:
    QStringList command() const override;
    bool isUp() const override;

private:
    QTemporaryDir m_client;
    QByteArray m_usualPath = qgetenv("PATH");
};

} // namespace ledgerdesk
