#include "tests/support/commands.h"
#include "tests/support/relay.h"

#include <QFile>

namespace ledgerdesk {
namespace {

using testing::Not;

/// Ways in which a secret could get out.
class Leaks : public ThroughCommands {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.add({{"ada@example.com:7"}, {"4242424242424242", "failed"}});
    }
};
INSTANTIATE_ON(Leaks, Engine::Sqlite);
class TlsLeaks : public Leaks {};
INSTANTIATE_ON(TlsLeaks, Engine::Postgres, Engine::Mysql);

TEST_P(Leaks, NothingThatIsShownOrWrittenHasASecretAndOnlyItsOwnerMayReadIt)
{
    db.run(
        R"(UPDATE ledger SET error = 'API key: hunter22 of bob@example.com', result = '{"note": "sk_live_hunter22xyz", "card": {"number": "hunter22"}}')");
    undo(release({"--key", "4242424242424242"}));
    for (const QString command : {"list", "audit", "check"})
        EXPECT_THAT(run(command).out, Not(Mentions("hunter22")));
    EXPECT_THAT(run("list").out, Mentions("4242424242424242"));
    for (const QString name : {"a.csv", "a.jsonl", "a.xlsx", "a.html", "a.pdf"}) {
        const QString path = writeScratchFile(name, "old");
        EXPECT_EQ(run(name.endsWith("html") || name.endsWith("pdf") ? "report" : "export", {"--output", path}).status,
                  0);
        EXPECT_THAT(readFile(path), Not(Mentions("hunter22")));
        EXPECT_EQ(outputOf("stat", {"-c", "%a", path}).trimmed(), "600") << qPrintable(name);
    }
    EXPECT_THAT(readFile(scratchPath("a.html")),
                testing::AllOf(Not(Mentions("bob@")), Mentions("ada@example.com:7"), Mentions("API key")));
}

TEST_P(TlsLeaks, ACheckThatIsAskedForIsMade)
{
    Server& server = sharedServer(GetParam());
    server.restart(tlsArguments(GetParam()));
    const auto listAt = [&](const QString& host, const QString& options,
                            const QMap<QString, QString>& environment = {}) {
        return runProgram({"list", db.address.text().replace("127.0.0.1", host) + '?' + options}, environment);
    };
    const QString trusting = db.pick("", "sslrootcert=", "ssl-ca=") + server.path("server.crt");
    const QString full = db.pick("", "sslmode=verify-full", "ssl-mode=VERIFY_IDENTITY");
    const Ran right = listAt("localhost", full + '&' + trusting);
    EXPECT_EQ(right.status, 0) << qPrintable(right.err);
    // The certificate is for localhost, and no system trusts it.
    EXPECT_EQ(listAt("127.0.0.1", full + "&ssl=true&" + trusting).status, 1);
    EXPECT_EQ(listAt("localhost", full + "&ssl=true").status, 1);
    EXPECT_EQ(listAt("localhost", "sslmode=VERIFY_IDENTIY").status, 2);
    EXPECT_NE(listAt("localhost", "sslmode=VERIFYCA").status, 0);
    EXPECT_EQ(listAt("localhost", "ssl=true", {{"PGSSLMODE", "verify-full"}}).status,
              GetParam() == Engine::Postgres ? 1 : 0);
    server.restart();
    EXPECT_EQ(listAt("localhost", full + '&' + trusting).status, 1);
}

} // namespace
} // namespace ledgerdesk
