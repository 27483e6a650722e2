#include "core/config/ledger_file.h"
#include "core/config/saved_ledgers.h"
#include "core/ledger/key_list.h"
#include "tests/support/database.h"
#include "tests/support/property.h"

#include <QStringEncoder>
#include <QUrl>

#include <ranges>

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
          "u:hunter2@tcp(h:3306)/d", "mysql://u:hunter2@h/d?ssl-mode=VERIFY_IDENTIY"}) {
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

Result<QStringList> keysIn(const QString& text)
{
    return parseKeyList(text, {{"order_id"}});
}

TEST(KeyLists, GiveTheSameKeysHoweverTheyWereSaved)
{
    for (const QByteArray& file :
         asPeopleSaveIt("ORD-1\n\n  ORD-é 2\t\t\n\"a,\"\"b\"\"\"\n- ORD-3\n* `ORD-4`\nORD-1;;\n-5\n"))
        EXPECT_EQ(must(readKeyList(writeScratchFile("keys.txt", file)).and_then(keysIn)),
                  (QStringList{"ORD-1", "ORD-é 2", "a,\"b\"", "ORD-3", "ORD-4", "-5"}));
    EXPECT_THAT(errorOf(parseKeyList(" \n\n")), Mentions("no keys"));
    EXPECT_THAT(errorOf(parseKeyList("a\nb\tpending")), Mentions("Line 2"));
    EXPECT_THAT(errorOf(readKeyList(writeScratchFile("keys.txt", "a\ncaf\xE9s\n")).and_then(keysIn)),
                Mentions("Line 2 of the list is not UTF-8"));
    EXPECT_THAT(errorOf(parseKeyList(QString("k\n").repeated(mostKeys + 1))), Mentions("limit"));
}

TEST(KeyLists, AreTakenFromTheKeyColumnOfATable)
{
    for (const char* table : {"note,Order ID\n\"two\nlines, \"\"quoted\"\"\",A-1\n,\nx, A-2 \n",
                              "sep=;\nkey;n\nA-1;1,5\nA-2;2\n", "Exported today\n\nn\torder_id\n1\tA-1\n2\tA-2",
                              "order_id\nA-1\nA-2", "{\"key\":\"A-1\",\"n\":1}\n{\"key\":\"A-2\"}\n"}) {
        for (const QByteArray& file : asPeopleSaveIt(table))
            EXPECT_EQ(must(readKeyList(writeScratchFile("keys.csv", file)).and_then(keysIn)),
                      (QStringList{"A-1", "A-2"}))
                << table;
    }
    EXPECT_THAT(errorOf(keysIn("ref,total\nA-1,5\nA-2,6")), Mentions("which column is the key"));
    EXPECT_THAT(errorOf(keysIn("key,state\n")), Mentions("no keys"));
}

TEST(KeyLists, NeverNameAnotherKeyThanTheOneThatIsThereAsWritten)
{
    checkProperty(300, [] {
        const QString key = awkward() + "k" + awkward();
        const auto known = [&](const QStringList&) { return QSet{key, key.trimmed(), QString("k")}; };
        RC_ASSERT(must(parseKeyList(key + "\r\n", {{"id"}, known})) == QStringList(key));
    });
}

TEST(Addresses, NoOptionOfTlsWeakensAnother)
{
    const QStringList modes{"prefer", "require", "verify-ca", "verify-full"};
    const QMap<QString, int> options{{"sslmode=prefer", 0},
                                     {"ssl=true", 1},
                                     {"ssl-mode=REQUIRED", 1},
                                     {"sslmode=no-verify", 1},
                                     {"ssl-mode=VERIFYCA", 2},
                                     {"sslmode=verify-ca", 2},
                                     {"sslMode=VERIFY_IDENTITY", 3},
                                     {"sslmode=verify-full", 3},
                                     {R"(ssl={"rejectUnauthorized":true})", 3}};
    for (const auto& [first, second] : std::views::cartesian_product(options.keys(), options.keys())) {
        const int strongest = std::max(options[first], options[second]);
        const QString query = "://u@h/d?" + first + '&' + second;
        EXPECT_EQ(must(parseAddress("postgres" + query)).options.value("sslmode"), modes[strongest]);
        EXPECT_EQ(must(parseAddress("mysql" + query)).options.value("ssl-mode"),
                  (QStringList{{}, "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"}[strongest]));
    }
    for (const char* url :
         {"postgres://h/d?sslmode=verify-full&ssl=false", "mysql://h/d?ssl-ca=a&ssl-mode=DISABLED", "rediss://h?ssl=0"})
        EXPECT_THAT(errorOf(parseAddress(url)), Mentions("both on and off"));
    EXPECT_THAT(errorOf(parseAddress("postgres://h/d?ssl=maybe")), Mentions("does not know"));
    EXPECT_THAT(errorOf(parseAddress("postgres://h/d?channel_binding=require&channel_binding=disable")),
                Mentions("twice"));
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
    for (const char* unquoted : {"Ъ", "é", "\"kind\" é"})
        EXPECT_THAT(complaint("\"kind\"", unquoted), Mentions("line 14"));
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
