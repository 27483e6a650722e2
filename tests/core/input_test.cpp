#include "core/config/ledger_file.h"
#include "core/config/saved_ledgers.h"
#include "core/ledger/key_list.h"
#include "tests/support/database.h"
#include "tests/support/property.h"

#include <QStringEncoder>
#include <QUrl>

namespace ledgerdesk {
namespace {

QList<QByteArray> asPeopleSaveIt(const QString& text)
{
    const QString windows = QString(text).replace('\n', "\r\n");
    return {text.toUtf8(), "\xEF\xBB\xBF" + windows.toUtf8(),
            QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(windows), text.trimmed().toUtf8()};
}

TEST(Addresses, AreReadAsProvidersGiveThem)
{
    const Address pooled{Engine::Postgres, "postgres",   "pooler.example.com",    "6543",
                         "postgres.abc",   "p@ss/w#rd?", {{"sslmode", "require"}}};
    for (const QString text :
         {"postgres://postgres.abc:p%40ss%2Fw%23rd%3F@pooler.example.com:6543/postgres?sslmode=require",
          "  postgresql://postgres.abc:p@ss/w#rd?@pooler.example.com:6543/postgres?pgbouncer=true&sslmode=require\n",
          "export "
          "DATABASE_URL=\"postgresql+psycopg2://postgres.abc:p%40ss%2Fw%23rd%3F@pooler.example.com:6543/"
          "postgres?ssl=true\" # prod",
          "psql 'postgresql://postgres.abc:p%40ss%2Fw%23rd%3F@pooler.example.com:6543/postgres?sslmode=require'"})
        EXPECT_EQ(must(parseAddress(text)), pooled) << qPrintable(text);
    EXPECT_EQ(must(parseAddress("postgresql://u:100%@[::1]:5433/d")),
              (Address{Engine::Postgres, "d", "::1", "5433", "u", "100%"}));
    EXPECT_EQ(must(parseAddress("postgresql:///d?host=/run/postgresql&service=s")).text(),
              "postgresql://%2Frun%2Fpostgresql/d?service=s");
    EXPECT_EQ(must(parseAddress("mariadb://u@h/d?useSSL=false")).text(), "mysql://u@h/d?ssl-mode=DISABLED");
    EXPECT_EQ(must(parseAddress("a b.db", "/data")).database, "/data/a b.db");
}

TEST(Addresses, NeverRepeatThePassword)
{
    for (const QString text :
         {"postgresql://u:hunter2@h:port/d", "postgresql://u:hunter2@h/d?nonsense=1", "oracle://u:hunter2@h/d",
          "mysql://u:hunter2@h", "postgresql://u:hunter2/d", "host=h password=hunter2", "Server=h;Pwd=hunter2;",
          "u:hunter2@tcp(h:3306)/d", "mysql://u:hunter2@h/d?ssl-mode=VERIFY_IDENTITY"}) {
        EXPECT_FALSE(parseAddress(text)) << qPrintable(text);
        EXPECT_THAT(errorOf(parseAddress(text)), testing::Not(Mentions("hunter2")));
    }
    checkProperty(200, [] {
        Address address{Engine::Postgres, awkward(), "h", "5432", 'u' + awkward(), "hunter2" + awkward()};
        const QString url = address.text().replace('@', ':' + QUrl::toPercentEncoding(address.password) + '@');
        RC_ASSERT(must(parseAddress(url)) == address);
        address.password.clear();
        RC_ASSERT(must(parseAddress(address.text())) == address);
    });
}

TEST(KeyLists, GiveTheSameKeysHoweverTheyWereSaved)
{
    for (const QByteArray& file :
         asPeopleSaveIt("ORD-1\n\n  ORD-é 2\t\t\n\"a,\"\"b\"\"\"\n- ORD-3\n* `ORD-4`\nORD-1;;\n-5\n"))
        EXPECT_EQ(must(readKeyList(writeScratchFile("keys.txt", file))),
                  (QStringList{"ORD-1", "ORD-é 2", "a,\"b\"", "ORD-3", "ORD-4", "-5"}));
    EXPECT_THAT(errorOf(parseKeyList(" \n\n")), Mentions("no keys"));
    EXPECT_THAT(errorOf(parseKeyList("a\nb\tpending")), Mentions("Line 2"));
    EXPECT_THAT(errorOf(readKeyList(writeScratchFile("keys.txt", "a\ncaf\xE9s\n"))),
                Mentions("Line 2 of the list is not UTF-8"));
    EXPECT_THAT(errorOf(parseKeyList(QString("k\n").repeated(mostKeys + 1))), Mentions("limit"));
}

// What format 1 looks like. Every later version must still read this very text.
const char* const formatOne = R"(format = 1
name = "órders"
environment = "production"
address = "postgresql://ops@db.example.com:5432/shop?sslmode=verify-full"
schema = "billing"
table = "ledger"
release_by = "failed"
stored_zone = "America/Mexico_City"
stuck_after = "1h30m"
allow_repairs = false

[columns]
key = ["shop", "event id"]
workflow = "kind"

[[time]]
column = "ended"
means = "finished"
stored_as = "naive"

[[state]]
is = "done"
column = "phase"
values = ["ok", "2"]

[[state]]
is = "pending"
test = "always"

[duplicates]
source = "counter"
counter = "hits"
counts_first = true

[set.done]
phase = "ok"
ended = { now = true }
"locked by" = { null = true }
)";

TEST(LedgerFiles, FormatOneIsReadAndWrittenBackAsItWas)
{
    for (const QByteArray& file : asPeopleSaveIt(formatOne)) {
        const Definition definition = must(readLedgerFile(writeScratchFile("one.toml", file)));
        EXPECT_EQ(ledgerFileText(definition), formatOne);
        EXPECT_EQ(definition.answers.stuckAfter, 90min);
        EXPECT_EQ(definition.mapping->rewrites[Rewrite::Done][2], (Assignment{"locked by", Assignment::Kind::Null}));
    }
}

TEST(LedgerFiles, AnyTextSurvivesAndNoPasswordDoes)
{
    checkProperty(100, [] {
        const Mapping mapping{.key = {'k' + awkward()},
                              .states = {{State::Done, ledgerdesk::Test::In, 's' + awkward(), {awkward(), "x\ny"}}},
                              .rewrites = {{Rewrite::Done,
                                            {{'z' + awkward(), Assignment::Kind::Value, awkward()},
                                             {'a' + awkward(), Assignment::Kind::Now}}}}};
        const QString text = ledgerFileText(
            {.name = awkward(), .address = {Engine::Mysql, "d", "h", {}, "u", "hunter2"}, .mapping = mapping});
        RC_ASSERT(!text.contains("hunter2"));
        RC_ASSERT(must(parseLedgerFile(text, "file")).mapping == mapping);
    });
}

TEST(LedgerFiles, AMistakeIsNamedWithItsLine)
{
    const auto complaint = [](const char* right, const char* wrong) {
        return errorOf(parseLedgerFile(QString(formatOne).replace(right, wrong), "f.toml"));
    };
    EXPECT_THAT(complaint("format = 1", "format = 2"), Mentions("f.toml, line 1: This file is from a newer"));
    EXPECT_THAT(complaint("ops@", "ops:hunter2@"),
                testing::AllOf(Mentions("line 4"), testing::Not(Mentions("hunter2"))));
    EXPECT_THAT(complaint("\"failed\"", "\"remove\""), Mentions("line 7: release_by must be one of: delete"));
    EXPECT_THAT(complaint("Mexico_City", "Mexico"), Mentions("line 8"));
    EXPECT_THAT(complaint("\"1h30m\"", "90"), Mentions("line 9"));
    EXPECT_THAT(complaint("allow_repairs", "alow_repairs"), Mentions("line 10: \"alow_repairs\" is not a setting"));
    EXPECT_THAT(complaint("= false", "= \"no\""), Mentions("line 10"));
    EXPECT_THAT(complaint("\"kind\"", "kind"), Mentions("line 14"));
}

TEST(LedgerFiles, AMappedColumnThatHasGoneIsNamedWithItsLine)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    const Definition saved = must(saveLedger(confirmed(db.open()->ledger())));
    EXPECT_EQ(must(openLedger(must(resolveLedger(saved.name)))).mapping, saved.mapping);
    EXPECT_NE(must(saveLedger(confirmed(db.open()->ledger()))).name, saved.name);
    db.run("ALTER TABLE ledger DROP COLUMN workflow_name");
    EXPECT_THAT(errorOf(openLedger(must(resolveLedger(saved.name)))),
                Mentions(".toml, line 9: ledger has no column \"workflow_name\""));
}

} // namespace
} // namespace ledgerdesk
