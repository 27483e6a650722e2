#include "core/model/key_list.h"
#include "tests/support/database.h"
#include "tests/support/property.h"
#include "tests/support/saved_text.h"

#include <QUrl>

#include <ranges>

namespace ledgerdesk {
namespace {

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

TEST(KeyLists, OfAnExportOrInJsonAreNeverTidied)
{
    for (const char* list :
         {"key,state,stuck\r\nk1 ,pending,true\r\n", "[\n{\"key\":\"k1 \",\"n\":1}\n]\n", R"(["k1 "])"}) {
        const auto known = [](const QStringList&) { return QSet<QString>{"k1"}; };
        EXPECT_EQ(must(parseKeyList(list, {{"id"}, known})), QStringList("k1 "));
    }
    EXPECT_THAT(errorOf(parseKeyList("[]\n")), Mentions("no keys"));
}

} // namespace
} // namespace ledgerdesk
