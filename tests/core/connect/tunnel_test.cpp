#include "core/connect/http.h"
#include "core/connect/parse_address.h"
#include "core/connect/ssh_host.h"
#include "core/connect/tunnel.h"
#include "core/service/opening.h"
#include "core/service/saved_ledgers.h"
#include "tests/support/background_program.h"
#include "tests/support/bastion.h"
#include "tests/support/commands.h"
#include "tests/support/relay.h"
#include "tests/support/shop.h"

namespace ledgerdesk {
namespace {

TEST(SshHosts, NoneCanBecomeAnOptionOrReachAShell)
{
    for (const char* host : {"-oProxyCommand=id", "me@-oProxyCommand=id", "-l@host", "a b", "$(id)", "a;b", "`id`@host",
                             "host\n", "%h", "a'b", "ssh://-J", "", "host:22:x"}) {
        EXPECT_FALSE(sshArgumentsFor(host)) << host;
        EXPECT_FALSE(parseAddress("postgresql://db/shop?ssh=" + QUrl::toPercentEncoding(host))) << host;
        EXPECT_FALSE(forwardedHost(host)) << host;
    }
    EXPECT_THAT(errorOf(definitionIn("format = 2\naddress = 'postgresql://db/shop'\nssh = '-oProxyCommand=id'")),
                Mentions("line 3"));
    EXPECT_EQ(must(sshArgumentsFor("ops@corp.com@jump.example.com:2222")).join(' '),
              "-l ops@corp.com -p 2222 -- jump.example.com");
    EXPECT_EQ(must(sshArgumentsFor("ssh://[::1]:22")).join(' '), "-p 22 -- ::1");
    EXPECT_EQ(must(sshArgumentsFor("fd00::1")).join(' '), "-- fd00::1");
}

TEST(SshHosts, AreKeptInTheLedgerFileAndSetAPasswordApart)
{
    const Definition direct =
        must(definitionIn("format = 1\naddress = 'postgresql://db/shop'\n[n8n]\naddress = 'postgresql://db/n8n'"));
    const Definition tunnelled = must(withSsh(direct, "ops@jump"));
    EXPECT_THAT(textOf(tunnelled), testing::AllOf(Mentions("format = 2"), Mentions("ssh = \"ops@jump\"")));
    EXPECT_EQ(must(definitionIn(textOf(tunnelled))), tunnelled);
    EXPECT_EQ(tunnelled.integrations.n8n->address.ssh, "ops@jump");
    EXPECT_NE(tunnelled.address.text(), direct.address.text());
    EXPECT_EQ(must(parseAddress(tunnelled.address.text())), tunnelled.address);
    EXPECT_THAT(errorOf(withSsh({.address = {.database = "/runs.sqlite"}}, "jump")), Mentions("not a file"));
}

class Tunnelled : public ThroughCommands {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.addStuck(3);
    }

    /// The test servers' certificates are for localhost.
    Ran summary(const Bastion& bastion, const QString& host, const QString& options) const
    {
        Address address = db.address;
        address.host = host;
        return runProgram({"summary", address.text() + options, "--ssh", bastion.name(), "--json"});
    }
};
INSTANTIATE_ON(Tunnelled, Engine::Postgres, Engine::Mysql);
class TunnelledPostgres : public Tunnelled {};
INSTANTIATE_ON(TunnelledPostgres, Engine::Postgres);

TEST_P(Tunnelled, ARepairGoesThroughAJumpHostAndLeavesNoProcess)
{
    const Bastion bastion("LocalForward 127.0.0.1:" + db.address.port + " 127.0.0.1:1\nExitOnForwardFailure yes");
    bastion.trustItsKey();
    const Ran released = release({"--stuck", "--ssh", bastion.name() + "-behind"});
    EXPECT_EQ(released.status, 0) << qPrintable(released.err);
    EXPECT_EQ(db.count("ledger"), 0);
    EXPECT_EQ(readFile(bastion.path("log")).count("Accepted publickey"), 2);
    waitUntil([&] { return bastion.clients().isEmpty(); }, "ssh to end");
}

TEST_P(Tunnelled, TlsHoldsAsItWouldWithout)
{
    const Bastion bastion;
    bastion.trustItsKey();
    Server& server = sharedServer(GetParam());
    const Relay elsewhere(db.address, {}, "127.0.0.2");
    EXPECT_THAT(runProgram({"summary", elsewhere.address().text() + db.pick("", "?sslmode=require", ""), "--ssh",
                            bastion.name()})
                    .err,
                Mentions(db.pick("", "does not support SSL", "TLS")));

    server.restart(tlsArguments(GetParam()));
    const QString authority = db.pick("", "&sslrootcert=", "&ssl-ca=") + server.path("server.crt");
    EXPECT_TRUE(summary(bastion, "127.0.0.1", "?sslmode=verify-ca" + authority).json()["encrypted"].toBool());
    const Ran named = summary(bastion, "localhost", "?sslmode=verify-full" + authority);
    if (GetParam() == Engine::Postgres) {
        EXPECT_EQ(named.json()["stuck"], 3) << qPrintable(named.err);
        EXPECT_THAT(summary(bastion, "127.0.0.1", "?sslmode=verify-full" + authority).err,
                    Mentions("does not match host name"));
    } else {
        EXPECT_THAT(named.err, Mentions("cannot check the server's name"));
    }
    server.restart();
}

TEST_P(TunnelledPostgres, AnUnknownHostKeyIsAskedAboutWhateverTheConfigurationSays)
{
    const Bastion bastion("StrictHostKeyChecking no", "open sesame");
    const Ran unattended = run("summary", {"--ssh", bastion.name()});
    EXPECT_EQ(unattended.status, 1);
    EXPECT_THAT(unattended.err, Mentions("SHA256:"));
    EXPECT_FALSE(logInOverSsh(bastion.name(), [](const SshQuestion&) { return "no"; }));
    EXPECT_EQ(bastion.knownHosts(), "");

    const Ran onTerminal = runProgramIn(R"(log=$(mktemp -p ~)
{ echo yes; timeout 30 sh -c "until grep -q passphrase $log; do sleep 0.1; done"; echo 'open sesame'; } |
    timeout 40 script -qfec "$*" "$log" )",
                                        {"summary", db.address.text(), "--ssh", bastion.name()});
    EXPECT_EQ(onTerminal.status, 0) << qPrintable(onTerminal.out);
    EXPECT_THAT(onTerminal.out, testing::AllOf(Mentions("SHA256:"), Mentions("passphrase")));
    EXPECT_THAT(bastion.knownHosts(), Mentions("ssh-ed25519"));
}

TEST_P(TunnelledPostgres, AConfigurationThatRefusesUnknownKeysIsObeyed)
{
    const Bastion bastion("StrictHostKeyChecking yes");
    EXPECT_THAT(errorOf(logInOverSsh(bastion.name(), [](const SshQuestion&) { return "yes"; })),
                Mentions("Host key verification failed"));
}

TEST_P(TunnelledPostgres, ThePasswordFileGoesByTheRealPortAndARefusalIsExplained)
{
    const Bastion bastion;
    bastion.trustItsKey();
    Address role = db.addRole("SELECT");
    const QString passwords =
        writeScratchFile("pgpass-tunnel", QString("127.0.0.1:%1:*:*:%2").arg(role.port, role.password).toUtf8());
    QFile::setPermissions(passwords, QFile::ReadOwner | QFile::WriteOwner);
    EXPECT_EQ(runProgram({"summary", role.text(), "--ssh", bastion.name(), "--json"}, {{"PGPASSFILE", passwords}})
                  .json()["stuck"],
              3);
    role.port = QString::number(freePort());
    EXPECT_THAT(runProgram({"summary", role.text(), "--ssh", bastion.name()}).err, Mentions("connect failed"));
}

TEST_P(TunnelledPostgres, ItReconnectsAndEndsEvenAfterSigkill)
{
    const Bastion bastion;
    bastion.trustItsKey();
    BackgroundProgram watch({"watch", db.address.text(), "--ssh", bastion.name() + "-behind", "--every", "1s"});
    watch.untilPrinted("NEW stuck-claims");
    const QList<pid_t> first = bastion.clients();
    ASSERT_GE(first.size(), 2);
    for (const pid_t client : first)
        kill(client, SIGKILL);
    db.run("UPDATE ledger SET status = 'done'");
    watch.untilPrinted("CLEARED stuck-claims");
    waitUntil([&] { return readFile(bastion.path("log")).count("Accepted publickey") == 4; }, "a second login");

    watch.end(SIGKILL);
    waitUntil([&] { return bastion.clients().isEmpty(); }, "ssh to end");
}

TEST(TunnelledRedis, ChecksTheServersOwnName)
{
    const Bastion bastion;
    bastion.trustItsKey();
    const QString port = QString::number(freePort());
    const auto server = startRedis({"--tls-port", port, "--tls-cert-file", "server.crt", "--tls-key-file", "server.key",
                                    "--tls-auth-clients", "no"});
    const auto tables = [&](const QString& host) {
        return runProgram({"tables", "rediss://" + host + ':' + port + "/0?cacert=" + server->path("server.crt"),
                           "--ssh", bastion.name()});
    };
    EXPECT_EQ(tables("localhost").status, 0);
    EXPECT_THAT(tables("127.0.0.1").err, Mentions("host name did not match"));
}

TEST(TunnelledDelivery, PlainHttpGoesThroughIt)
{
    const Database db(Engine::Postgres);
    const Shop shop(db, 10, 4, 2);
    const HttpWorker worker(shop.worker());
    const QString repair = runProgram({"release", db.address.text(), "--stuck", "--release-by", "delete", "--reason",
                                       "why", "--yes", "--json"})
                               .json()["repair"]
                               .toString();
    const Bastion bastion;
    bastion.trustItsKey();
    const Ran delivered = runProgram({"deliver", db.address.text(), "--ssh", bastion.name(), "--repair", repair, "--to",
                                      worker.url(), "--body", "payload", "--reason", "why", "--yes"});
    EXPECT_EQ(delivered.status, 0) << qPrintable(delivered.out + delivered.err);
    EXPECT_THAT(delivered.out + delivered.err, Mentions("through the tunnel"));
    EXPECT_EQ(worker.requests().size(), 2);
    EXPECT_FALSE(checkWebAddress("http://worker.internal/hook", false));
    EXPECT_TRUE(checkWebAddress("http://worker.internal/hook", true));
    EXPECT_FALSE(postOnce({.url = worker.url(), .via = "not a host"}).wasSent);
}

} // namespace
} // namespace ledgerdesk
