#pragma once

#include "core/model/address.h"

#include <QProcess>
#include <QTemporaryDir>

#include <memory>

namespace ledgerdesk {

/// A folder that lasts as long as the test program.
QString scratchPath(const QString& name);
QString writeScratchFile(const QString& name, const QByteArray& content);
int freePort();

/// A server process in a folder of its own, on a loopback port. Whatever goes wrong throws: nothing is skipped.
class Server {
public:
    virtual ~Server();
    Q_DISABLE_COPY_MOVE(Server)

    /// As its administrator.
    virtual Address address() const = 0;
    void start(const QStringList& extraArguments = {});
    /// Ends it with no chance to tidy up.
    void crash();
    void restart(const QStringList& extraArguments = {});
    qint64 processId() const { return m_process.processId(); }
    QString path(const QString& name) const { return m_folder.filePath(name); }

protected:
    /// `account` is who runs it when the tests run as root.
    Server(const char* account, int crashSignal);
    virtual QStringList command() const = 0;
    virtual bool isUp() const;
    void runToEnd(const QStringList& command);
    void write(const QString& name, const QString& text);

    int m_port = freePort();

private:
    void prepare(QProcess& process, const QStringList& command) const;

    QTemporaryDir m_folder;
    const char* m_account;
    int m_crashSignal;
    QProcess m_process;
};

/// The one that all tests share, started on first use. The administrator needs no password; everyone else does.
Server& sharedServer(Engine engine);
void stopSharedServers();
/// Whether the shared MySQL is Oracle's, as it is where LEDGERDESK_MYSQL names its program, and not MariaDB.
bool isOraclesMysql();

/// Arguments that turn TLS on, with a self-signed certificate at `path("server.crt")`.
QStringList tlsArguments(Engine engine);

/// Its arguments may name "server.crt" and "server.key".
std::unique_ptr<Server> startRedis(const QStringList& extraArguments = {});
/// One in which the fields of a hash can expire.
std::unique_ptr<Server> startNewRedis();
std::unique_ptr<Server> startStandby();
/// In transaction mode, in front of that database of the shared PostgreSQL.
std::unique_ptr<Server> startPgBouncer(const QString& database);

/// One of PostgreSQL's programs, which Debian keeps off the PATH. LEDGERDESK_POSTGRES may name another folder.
QString postgresProgram(const QString& name);

} // namespace ledgerdesk
