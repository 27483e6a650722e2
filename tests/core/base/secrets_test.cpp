#include "core/base/json_text.h"
#include "core/base/secret_shapes.h"
#include "core/base/secrets.h"
#include "tests/support/property.h"

#include <QLocale>
#include <QScopeGuard>
#include <QTimeZone>

namespace ledgerdesk {
namespace {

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
    for (const QString text : {"API key: hunter22 was refused",
                               "user[password]=hunter22&a=1",
                               "u%5Bx%5D%5Bpassword%5D=hunter22",
                               "Cookie: a=b; sid=hunter22",
                               "Set-Cookie: sid=hunter22; Path=/",
                               R"({"card": {"number": "hunter22"}})",
                               R"({"cards":[{"no":"hunter22"}]})",
                               R"({"Name": "password", "Value": "hunter22"})",
                               R"([{"ParameterValue":{"a":"hunter22"},"ParameterKey":"DbPassword"}])",
                               R"(got {'Value': 'hunter22', 'Name': 'token'})",
                               "<a><ns:Password>hunter22</ns:Password></a>",
                               "'secret' => 'hunter22'",
                               "run --api-key hunter22 -v",
                               "card.number=hunter22",
                               R"(failed {"card": {"number": "hunter22"}} twice)",
                               R"({"h":[["Authorization","hunter22"]]})",
                               R"({"rawHeaders":["Host","x","Cookie","hunter22"]})",
                               R"("password"=>"hunter22")",
                               "Key (api_key)=(hunter22) already exists",
                               "Incorrect API key provided: hunter22",
                               R"(<input name="password" type="x" value="hunter22">)",
                               "curl -u admin:hunter22 -v",
                               "https://example.com/a?sv=1&sig=hunter22"}) {
        const QString masked = maskSecrets(text);
        EXPECT_THAT(masked, testing::Not(Mentions("hunter22")));
        EXPECT_EQ(maskSecrets(masked), masked);
        EXPECT_THAT(maskSecrets("{\"error\":" + quotedJson(text) + '}'), testing::Not(Mentions("hunter22")));
    }
    EXPECT_EQ(maskSecrets("Cookie: a=b; c=d for ORD-1"), "Cookie: [masked] for ORD-1");
    for (const QString plain : {R"({"required":["password","email"]})", R"(no {"order": {"number": "A-1"}} here)",
                                "Key (order_id)=(A-1) already exists"})
        EXPECT_EQ(maskSecrets(plain), plain);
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

} // namespace
} // namespace ledgerdesk
