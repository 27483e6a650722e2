#include "tests/support/servers.h"

#include "core/backends/redis/redis_client.h"
#include "core/backends/sql/connection.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QStandardPaths>
#include <QThread>

#include <arpa/inet.h>
#include <csignal>
#include <grp.h>
#include <map>
#include <pwd.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace ledgerdesk {

namespace {

[[noreturn]] void giveUp(const QString& message)
{
    throw std::runtime_error(message.toStdString());
}

QString program(const QString& name, QStringList folders = {})
{
    const QString found =
        QStandardPaths::findExecutable(name, folders << qEnvironmentVariable("PATH").split(':') << "/usr/sbin");
    return found.isEmpty() ? name : found;
}

const passwd* accountFor(const char* name)
{
    return geteuid() == 0 ? getpwnam(name) : nullptr;
}

class Certified : public Server {
protected:
    Certified(const char* account, int crashSignal) : Server(account, crashSignal)
    {
        runToEnd({"openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=localhost",
                  "-keyout", "server.key", "-out", "server.crt"});
    }
};

class Postgres : public Certified {
public:
    explicit Postgres(const Server* primary = nullptr) : Certified("postgres", SIGQUIT)
    {
        if (primary) {
            runToEnd({postgresProgram("pg_basebackup"), "-D", "data", "-R", "-c", "fast", "--no-sync", "-d",
                      primary->address().text()});
            return;
        }
        runToEnd(
            {postgresProgram("initdb"), "-D", "data", "-U", "postgres", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"});
        write("data/pg_hba.conf",
              "host all,replication postgres 127.0.0.0/8 trust\nhost all all 127.0.0.0/8 scram-sha-256\n");
    }

    Address address() const override
    {
        return {Engine::Postgres, "postgres", "127.0.0.1", QString::number(m_port), "postgres"};
    }

protected:
    // In a zone other than UTC, so that nothing can lean on it.
    QStringList command() const override
    {
        return {postgresProgram("postgres"), "-D", "data", "-h", "127.0.0.1", "-p",
                QString::number(m_port),     "-k", "",     "-c", "fsync=off", "-c",
                "timezone=America/Denver"};
    }
};

class Mariadb : public Certified {
public:
    Mariadb() : Certified("mysql", SIGKILL)
    {
        runToEnd({program("mariadb-install-db"), "--no-defaults", "--datadir=" + path("data"),
                  "--auth-root-authentication-method=normal", "--tmpdir=" + path("."), "--skip-test-db"});
    }

    Address address() const override { return {Engine::Mysql, "mysql", "127.0.0.1", QString::number(m_port), "root"}; }

protected:
    QStringList command() const override
    {
        return {program("mariadbd"),
                "--no-defaults",
                "--datadir=" + path("data"),
                "--socket=" + path("socket"),
                "--tmpdir=" + path("."), // A server that starts deletes the temporary tables that it finds.
                "--bind-address=127.0.0.1",
                "--port=" + QString::number(m_port),
                "--default-time-zone=-07:00",
                "--innodb-flush-log-at-trx-commit=2",
                "--character-set-server=utf8mb4"};
    }
};

class OraclesMysql : public Certified {
public:
    OraclesMysql() : Certified("mysql", SIGKILL) { runToEnd(OraclesMysql::command() << "--initialize-insecure"); }

    Address address() const override { return {Engine::Mysql, "mysql", "127.0.0.1", QString::number(m_port), "root"}; }

protected:
    // As MariaDB does, it has TLS only when a test asks for it.
    QStringList command() const override
    {
        return {qEnvironmentVariable("LEDGERDESK_MYSQL"),
                "--no-defaults",
                "--log-bin-trust-function-creators",
                "--max-allowed-packet=16M", // As on MariaDB, so that the same values are too long.
                "--datadir=" + path("data"),
                "--socket=" + path("socket"),
                "--tmpdir=" + path("."),
                "--bind-address=127.0.0.1",
                "--port=" + QString::number(m_port),
                "--mysqlx=OFF",
                "--default-time-zone=-07:00",
                "--innodb-flush-log-at-trx-commit=2",
                "--sync-binlog=0",
                "--auto-generate-certs=OFF"};
    }
};

class PgBouncer : public Server {
public:
    explicit PgBouncer(QString database) : Server("postgres", SIGKILL), m_database(std::move(database))
    {
        write("users", "\"postgres\" \"\"\n");
        write("pgbouncer.ini",
              QString("[databases]\n%1 = host=127.0.0.1 port=%2\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = "
                      "%3\nunix_socket_dir =\n"
                      "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = "
                      "2\nserver_round_robin = 1\n")
                  .arg(m_database, sharedServer(Engine::Postgres).address().port, QString::number(m_port)));
    }

    Address address() const override
    {
        return {Engine::Postgres, m_database, "127.0.0.1", QString::number(m_port), "postgres"};
    }

protected:
    QStringList command() const override { return {program("pgbouncer"), "pgbouncer.ini"}; }

private:
    QString m_database;
};

class Redis : public Certified {
public:
    Redis(const char* account, QString executable) : Certified(account, SIGKILL), m_program(std::move(executable)) {}

    Address address() const override { return {Engine::Redis, "0", "127.0.0.1", QString::number(m_port)}; }

protected:
    QStringList command() const override
    {
        return {m_program, "--bind", "127.0.0.1", "--port", QString::number(m_port), "--save", ""};
    }

private:
    QString m_program;
};

bool answers(const Address& address)
{
    if (address.engine != Engine::Redis) {
        const Result<ConnectionInfo> link = Connection(address, Access::Read).info();
        if (!link && link.error().message.contains("driver is not installed"))
            giveUp(link.error().message); // No waiting would help.
        return link.has_value();
    }
    const Result<Reply> reply = RedisClient(address).call({"PING"});
    return reply || reply.error().kind != Error::Kind::Unreachable;
}

std::map<Engine, std::unique_ptr<Server>> shared;

std::unique_ptr<Server> started(std::unique_ptr<Server> server)
{
    server->start();
    return server;
}

} // namespace

QString scratchPath(const QString& name)
{
    static const QTemporaryDir folder;
    return folder.filePath(name);
}

QString writeScratchFile(const QString& name, const QByteArray& content)
{
    QFile file(scratchPath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        giveUp(file.errorString());
    return file.fileName();
}

int freePort()
{
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(place);
    auto* generic = reinterpret_cast<sockaddr*>(&place);
    if (bind(probe, generic, size) != 0 || getsockname(probe, generic, &size) != 0)
        giveUp("No loopback port is free");
    close(probe);
    return ntohs(place.sin_port);
}

QString postgresProgram(const QString& name)
{
    QStringList folders = qEnvironmentVariable("LEDGERDESK_POSTGRES").split(':', Qt::SkipEmptyParts);
    for (const QFileInfo& version :
         QDir("/usr/lib/postgresql").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name | QDir::Reversed))
        folders << version.filePath() + "/bin";
    return program(name, folders);
}

Server::Server(const char* account, int crashSignal) : m_account(account), m_crashSignal(crashSignal)
{
    if (const passwd* user = accountFor(account);
        user && chown(qPrintable(m_folder.path()), user->pw_uid, user->pw_gid) != 0)
        giveUp("Cannot hand " + m_folder.path() + " to " + account);
}

Server::~Server()
{
    crash();
}

void Server::prepare(QProcess& process, const QStringList& command) const
{
    process.setProgram(command.first());
    process.setArguments(command.sliced(1));
    process.setWorkingDirectory(m_folder.path());
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.setStandardOutputFile(path("log"), QIODevice::Append);
    const passwd* user = accountFor(m_account);
    process.setChildProcessModifier(
        [ids = user ? std::optional(std::pair{user->pw_uid, user->pw_gid}) : std::nullopt, signal = m_crashSignal] {
            if (ids && (setgroups(0, nullptr) != 0 || setgid(ids->second) != 0 || setuid(ids->first) != 0))
                _exit(1);
            prctl(PR_SET_PDEATHSIG, signal); // So that it never outlives the tests, however they end.
        });
}

void Server::runToEnd(const QStringList& command)
{
    QProcess process;
    prepare(process, command);
    process.start();
    QFile log(path("log"));
    if (!process.waitForFinished(120'000) || process.exitCode() != 0)
        giveUp(command.first() + " failed: " + process.errorString() + '\n' +
               (log.open(QIODevice::ReadOnly) ? log.readAll() : ""));
}

void Server::write(const QString& name, const QString& text)
{
    runToEnd({"sh", "-c", R"(printf %s "$1" > "$2")", "sh", text, name});
}

void Server::start(const QStringList& extraArguments)
{
    prepare(m_process, command() + extraArguments);
    m_process.start();
    for (const QDeadlineTimer deadline(120s); !isUp();) {
        QFile log(path("log"));
        if (deadline.hasExpired() || m_process.waitForFinished(50) || m_process.state() == QProcess::NotRunning)
            giveUp(m_process.program() +
                   " did not start: " + (log.open(QIODevice::ReadOnly) ? log.readAll().right(3000) : ""));
    }
}

bool Server::isUp() const
{
    return answers(address());
}

void Server::crash()
{
    if (m_process.state() == QProcess::NotRunning)
        return;
    kill(static_cast<pid_t>(m_process.processId()), m_crashSignal);
    m_process.waitForFinished(30'000);
}

void Server::restart(const QStringList& extraArguments)
{
    crash();
    start(extraArguments);
}

Server& sharedServer(Engine engine)
{
    std::unique_ptr<Server>& server = shared[engine];
    if (!server && engine == Engine::Redis)
        server = startRedis();
    if (!server && engine == Engine::Postgres)
        server = started(std::make_unique<Postgres>());
    if (!server)
        server = started(isOraclesMysql() ? std::unique_ptr<Server>(new OraclesMysql) : std::make_unique<Mariadb>());
    return *server;
}

bool isOraclesMysql()
{
    return qEnvironmentVariableIsSet("LEDGERDESK_MYSQL");
}

void stopSharedServers()
{
    shared.clear();
}

QStringList tlsArguments(Engine engine)
{
    const Server& server = sharedServer(engine);
    if (engine == Engine::Postgres)
        return {"-c", "ssl=on",
                "-c", "ssl_cert_file=" + server.path("server.crt"),
                "-c", "ssl_key_file=" + server.path("server.key")};
    return {"--ssl-cert=" + server.path("server.crt"), "--ssl-key=" + server.path("server.key")};
}

std::unique_ptr<Server> startRedis(const QStringList& extraArguments)
{
    auto server = std::make_unique<Redis>("redis", qEnvironmentVariable("LEDGERDESK_REDIS", program("redis-server")));
    server->start(extraArguments);
    return server;
}

std::unique_ptr<Server> startNewRedis()
{
    if (qEnvironmentVariableIsEmpty("LEDGERDESK_NEW_REDIS"))
        giveUp("LEDGERDESK_NEW_REDIS must name a redis-server of 7.4 or later, as it does under ./dev test");
    // It lies in the user's cache, which no other account can reach.
    return started(std::make_unique<Redis>("root", qEnvironmentVariable("LEDGERDESK_NEW_REDIS")));
}

std::unique_ptr<Server> startStandby()
{
    return started(std::make_unique<Postgres>(&sharedServer(Engine::Postgres)));
}

std::unique_ptr<Server> startPgBouncer(const QString& database)
{
    return started(std::make_unique<PgBouncer>(database));
}

} // namespace ledgerdesk
