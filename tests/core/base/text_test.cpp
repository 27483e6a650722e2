#include "core/base/csv.h"
#include "core/base/json_text.h"
#include "core/base/text.h"
#include "tests/support/property.h"

#include <QLocale>
#include <QScopeGuard>
#include <QTimeZone>

namespace ledgerdesk {
namespace {

TEST(JsonText, IsIndentedWithEveryDigitAndItsOrderKept)
{
    EXPECT_EQ(
        indentedJson(R"({"z":123456789012345678901234567890,"a":[0.10,{}],"s":"x,\"{"})"),
        "{\n  \"z\": 123456789012345678901234567890,\n  \"a\": [\n    0.10,\n    {}\n  ],\n  \"s\": \"x,\\\"{\"\n}");
    EXPECT_EQ(indentedJson("{not json"), "{not json");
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
