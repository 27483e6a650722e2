#include "core/base/json_text.h"
#include "core/base/secrets.h"
#include "core/base/text.h"
#include "core/base/zone.h"
#include "core/export/csv.h"
#include "core/ledger/filter.h"
#include "core/summary/figures.h"
#include "tests/support/property.h"

#include <QLocale>
#include <QScopeGuard>
#include <QTimeZone>

namespace ledgerdesk {
namespace {

Instant at(const QString& iso)
{
    return must(parseTypedTime(iso, {}, {}));
}

TEST(Zones, AgreeWithQtAndTurnRangesOfInstantsIntoRangesOfWallTimes)
{
    for (const QString name : {"Europe/Berlin", "Asia/Kathmandu", "America/Havana", "Australia/Lord_Howe"}) {
        const Zone zone = must(Zone::named(name));
        const QTimeZone reference(name.toUtf8());
        const auto changes = reference.transitions(QDate(1980, 1, 1).startOfDay(), QDate(2045, 1, 1).startOfDay());
        checkProperty(300, [&] {
            const Instant change =
                instantAt(changes[*rc::gen::inRange<qsizetype>(0, changes.size())].atUtc.toMSecsSinceEpoch());
            const auto near = [] { return 15min * *rc::gen::resize(100, rc::gen::inRange(-8, 9)); };
            const Instant instant = change + near();
            const QDateTime expected = QDateTime::fromMSecsSinceEpoch(millis(instant), reference);
            RC_ASSERT(millis(zone.toWall(instant)) == millis(instant) + qint64{expected.offsetFromUtc()} * 1000);
            RC_ASSERT(millis(at(zone.iso(instant))) == millis(instant));
            RC_ASSERT(millis(zone.toInstant(zone.toWall(instant))) >= millis(instant));
            const WallTime wall = zone.toWall(change) + near();
            RC_ASSERT((zone.toInstant(wall) >= instant) == (wall >= zone.firstWallFrom(instant)));
        });
    }
}

TEST(Zones, ARepeatedHourIsReadAsTheLaterOne)
{
    const Zone berlin = must(Zone::named("europe/berlin"));
    EXPECT_EQ(Zone().iso(berlin.toInstant(parseIsoTime(u"2026-10-25 02:30:00")->wall)), "2026-10-25T01:30:00+00:00");
    const Bucket day = bucketAround(at("2026-10-25T12:00Z"), BucketUnit::Day, berlin);
    EXPECT_EQ(day.end - day.start, 25h);
    EXPECT_THAT(errorOf(Zone::named("Berlin5")), Mentions("not a time zone"));
}

TEST(Times, AreReadAsPeopleAndServersWriteThem)
{
    for (const QString text : {"2027-01-02T03:04:05.678Z", "2027-01-02 03:04:05.678999+00",
                               "2027-01-02 08:49:05.678+05:45", "2027-01-01T21:04:05.678-0600"})
        EXPECT_EQ(Zone().iso(at(text)), "2027-01-02T03:04:05.678+00:00") << qPrintable(text);
    for (const QString text :
         {"", "yesterday", "2027-02-30", "2027-01-02T25:00", "2027-01-02 03:04:05 CET", "02/01/2027", "0h", "5"})
        EXPECT_FALSE(parseTypedTime(text, {}, {})) << qPrintable(text);
    EXPECT_EQ(parseDuration("1h 30m"), 90min);
    EXPECT_EQ(durationText(26h + 5s), "1d2h5s");
    EXPECT_EQ(formatAge(3h + 2min + 9s), "3 h 2 min");
}

TEST(Times, AreShownAsTheLocaleWritesThemAndStampedAlikeEverywhere)
{
    const auto restore = qScopeGuard([before = QLocale()] { QLocale::setDefault(before); });
    const Instant instant = must(parseTypedTime("2027-01-05 14:03:09", {}, {}));
    for (const auto& [locale, shown] : {std::pair{"de_DE", "05.01.2027 14:03:09"},
                                        {"en_GB", "05/01/2027 14:03:09"},
                                        {"en_US", "01/05/2027 2:03:09 PM"},
                                        {"fi_FI", "05.01.2027 14.03.09"},
                                        {"ja_JP", "2027/01/05 14:03:09"},
                                        {"C", "2027-01-05 14:03:09"}}) {
        QLocale::setDefault(QLocale(locale));
        EXPECT_EQ(Zone().format(instant).simplified(), shown); // Newer locale data has a narrow space before PM.
        EXPECT_EQ(Zone().stamp(instant), "2027-01-05 14:03:09");
    }
}

TEST(Secrets, InAHeaderAreMaskedWhereverItsJsonIsCutOrQuoted)
{
    const QString json =
        R"({"headers": [{"name": "X-Api-Key", "value": "hunter2\"hunter2"}, {"name": "Accept", "value": "4711"}], )"
        R"("ok": [true, false, null, -1.5e3], "note": "a\\b"})";
    for (qsizetype length = 0; length <= json.size(); ++length) {
        const QString start = json.left(length);
        for (const QString& text : QStringList{start, start + " [cut]", "Request failed: " + start,
                                               "Sent " + quotedJson(start), QString(start).replace('"', '\'')})
            EXPECT_FALSE(maskSecrets(text).contains("hunt")) << qPrintable(text + "\n" + maskSecrets(text));
    }
    EXPECT_TRUE(maskSecrets("Request failed: " + json).contains("4711"));
}

TEST(Secrets, InJsonWithinJsonAreMaskedAtAnyDepth)
{
    QString text = R"({"password": "hunter2", "total": 4711})";
    for (int depth = 0; depth < 14; ++depth) {
        EXPECT_FALSE(maskSecrets(text).contains("hunter2")) << depth;
        EXPECT_EQ(maskSecrets(text).contains("4711"), depth <= 8) << depth;
        text = R"({"body": )" + quotedJson(text) + '}';
    }
}

TEST(JsonText, IsIndentedWithEveryDigitAndItsOrderKept)
{
    EXPECT_EQ(
        indentedJson(R"({"z":123456789012345678901234567890,"a":[0.10,{}],"s":"x,\"{"})"),
        "{\n  \"z\": 123456789012345678901234567890,\n  \"a\": [\n    0.10,\n    {}\n  ],\n  \"s\": \"x,\\\"{\"\n}");
    EXPECT_EQ(indentedJson("{not json"), "{not json");
}

TEST(Secrets, AreMaskedWhereverTheyHide)
{
    for (const QString text :
         {R"({"a":{"b":[{"apiKey":"hunter22"}]}})", R"({"password":{"old":"hunter22"}})",
          R"({"body":"{\"access_token\":\"hunter22\"}"})",
          R"({"headers":[{"name":"Authorization","value":"hunter22"}]})", R"({"card_number":"hunter22)",
          R"({"pass\u0077ord":"hunter22"})", "401 for Bearer hunter22", "cannot reach postgres://app:hunter22@db/x",
          "GET /v1?api_key=hunter22&page=2", R"(HTTP 400: {"client_secret": "a b hunter22"})",
          "{'password': 'hunter22'}", "Authorization: Basic hunter22", R"([error] sent {\"token\":\"hunter22\"})",
          "SET lock_token = 'hunter22'"}) {
        EXPECT_THAT(maskSecrets(text), testing::Not(Mentions("hunter22")));
        EXPECT_THAT(maskSecrets(text), Mentions(secretMask()));
    }
    for (const QString text :
         {R"({"order_key":"ORD-1", "amount":12345678901234567890.10,"prompt_tokens":7,"token":null})",
          "HTTP 503 at 12:30:01 from https://x.example/a"})
        EXPECT_EQ(maskSecrets(text), text);
    EXPECT_EQ(maskSecrets(R"({"n":1.50,"token":"x","m":2})"), R"({"n":1.50,"token":"[masked]","m":2})");
}

TEST(Secrets, AreKnownByAnyWayOfNamingThem)
{
    for (const QString text :
         {"API key: hunter22 was refused", "user[password]=hunter22&a=1", "u%5Bx%5D%5Bpassword%5D=hunter22",
          "Cookie: a=b; sid=hunter22", "Set-Cookie: sid=hunter22; Path=/", R"({"card": {"number": "hunter22"}})",
          R"({"cards":[{"no":"hunter22"}]})", R"({"Name": "password", "Value": "hunter22"})",
          R"([{"ParameterValue":{"a":"hunter22"},"ParameterKey":"DbPassword"}])",
          R"(got {'Value': 'hunter22', 'Name': 'token'})", "<a><ns:Password>hunter22</ns:Password></a>",
          "'secret' => 'hunter22'", "run --api-key hunter22 -v", "card.number=hunter22"}) {
        const QString masked = maskSecrets(text);
        EXPECT_THAT(masked, testing::Not(Mentions("hunter22")));
        EXPECT_EQ(maskSecrets(masked), masked);
        EXPECT_THAT(maskSecrets("{\"error\":" + quotedJson(text) + '}'), testing::Not(Mentions("hunter22")));
    }
    EXPECT_EQ(maskSecrets("Cookie: a=b; c=d for ORD-1"), "Cookie: [masked] for ORD-1");
}

TEST(Secrets, AreKnownByTheirShapeUnderAnyName)
{
    // Put together here, so that no scanner takes this file for a leak.
    const QString tail = QString("Zq9x").repeated(9);
    for (const QString& secret :
         QStringList{"sk_live_" + tail, "whsec_" + tail, "ghp_" + tail, "xoxb-1-" + tail, "sk-proj-" + tail,
                     "AKIA" + tail.toUpper().left(16), "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + tail,
                     "https://hooks.slack.com/services/T0/B0/" + tail, "https://discord.com/api/webhooks/1/" + tail,
                     "https://api.telegram.org/bot123456789:AA" + tail, "-----BEGIN RSA PRIVATE KEY-----\n" + tail,
                     "4242424242424242", "5555 5555 5555 4444", "3782-822463-10005"}) {
        for (const QString& text :
             QStringList{secret, "Refused " + secret + " 12/29", "{\"note\":" + quotedJson(secret) + '}'})
            EXPECT_THAT(maskSecrets(text), testing::Not(Mentions(secret.right(8))));
    }
    EXPECT_EQ(maskSecrets(R"({"n":4242424242424242})"), R"({"n":"[masked]"})");
    for (const QString text : {"order 4242424242424242 failed", "ORD-4242424242424242",
                               R"({"order_number":4242424242424242,"order":{"number":"4242424242424242"}})",
                               "4242424242424241", "1800000000000000", "pk_live_abcdefghijkl",
                               "evt_1NG8Du2eZvKYlo2CUI79vXWy", "task-force-for-the-long-winter-nights",
                               "0.4242424242424242", R"({"name":"Ada","value":"x"})", "Duplicate key: ORD-1"})
        EXPECT_EQ(maskSecrets(text), text);
    EXPECT_EQ(maskSecrets("4242424242424242", u"order_id"), "4242424242424242");
}

TEST(UsersText, StaysTextInSpreadsheetsAndTerminals)
{
    const auto field = [](const QString& text) {
        QByteArray out;
        appendField(out, text);
        return QString::fromUtf8(out);
    };
    EXPECT_EQ(field("=1+1"), "'=1+1");
    EXPECT_EQ(field(" @SUM(A1)"), "' @SUM(A1)");
    EXPECT_EQ(field("-2+cmd"), "'-2+cmd");
    EXPECT_EQ(field("-12.50"), "-12.50");
    EXPECT_EQ(field("é \"x\",\n"), "\"é \"\"x\"\",\n\"");
    EXPECT_EQ(printable(QString::fromUtf16(u"a\x1b[2J\n\x9b")), "a\\u001b[2J\\n\\u009b");
}

} // namespace
} // namespace ledgerdesk
