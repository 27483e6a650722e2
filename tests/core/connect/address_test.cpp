#include "core/connect/parse_address.h"
#include "tests/support/database.h"
#include "tests/support/property.h"

#include <QUrl>

#include <ranges>

namespace ledgerdesk {
namespace {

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

} // namespace
} // namespace ledgerdesk
