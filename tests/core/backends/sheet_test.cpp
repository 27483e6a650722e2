#include "core/backends/sql/copies/sheet_time.h"
#include "core/base/text.h"
#include "core/connect/parse_address.h"
#include "tests/support/commands.h"
#include "tests/support/property.h"

namespace ledgerdesk {
namespace {

QString sheetOf(const QString& name, const QString& text, std::optional<Instant> written = {})
{
    QFile file(writeScratchFile(name, text.toUtf8()));
    if (written && file.open(QIODevice::ReadWrite))
        file.setFileTime(QDateTime::fromMSecsSinceEpoch(millis(*written)), QFile::FileModificationTime);
    return file.fileName();
}

Instant day(int month, int number)
{
    return std::chrono::sys_days(std::chrono::year(2026) / month / number);
}

Ran ask(const QString& command, const QString& file, const QStringList& more = {})
{
    return runProgram(QStringList{command, file, "--json", "--zone", "UTC", "--stored-zone", "UTC"} + more);
}

TEST(SheetTimes, AreReadAsSpreadsheetsWriteThem)
{
    const QList<std::pair<QString, DateOrder>> styles{
        {"M/d/yyyy H:mm:ss", DateOrder::MonthFirst},  {"M/d/yy, h:mm:ss AP", DateOrder::MonthFirst},
        {"dd/MM/yyyy HH.mm.ss", DateOrder::DayFirst}, {"dd.MM.yyyy HH:mm:ss", DateOrder::MonthFirst},
        {"yyyy/MM/dd H:mm:ss", DateOrder::DayFirst},  {"d-M-yyyy h:mm:ss\u202fap", DateOrder::DayFirst}};
    checkProperty(200, [&] {
        const WallTime wall(*rc::gen::inRange<qint64>(1'000'000'000, 3'000'000'000) * 1s);
        for (const auto& [style, order] : styles)
            RC_ASSERT(millis(SheetTime::in(QLocale::c().toString(fieldsOf(wall), style)).value().read(order).value()) ==
                      millis(wall));
    });
    for (const char* other : {"2027-01-05T09:03:22Z", "1.2.3.4", "ORD-1/2/2027", "1/2/2027 25:00"})
        EXPECT_FALSE(SheetTime::in(other)) << other;
}

TEST(Sheets, GiveTheFiguresAndFindingsOfTheSameRowsInADatabase)
{
    const Database db(Engine::Sqlite);
    db.run("CREATE TABLE ledger (idempotency_key TEXT, workflow TEXT, status TEXT, duplicate_count INTEGER, error "
           "TEXT, started_at TEXT, finished_at TEXT)");
    QString text =
        "\ufeffOrders log,,,,,,\r\nIdempotency Key,Workflow,Status,Duplicate Count,Error,Started At,Finished At\r\n";
    for (int index = 0; index < 400; ++index) {
        const QString ended = index % 7 == 0 ? "failed" : "done";
        const QString status = index % 50 == 0 ? "pending" : ended;
        const QDateTime start = fieldsOf(Zone().toWall(localNow() - (400 - index) * 2h));
        const auto times = [&](const QString& style) {
            return QStringList{start.toString(style),
                               status == "pending" ? "" : start.addSecs(index % 9).toString(style)};
        };
        const QStringList row{QString("00%1").arg(index), index % 3 == 0 ? "sync" : "orders", status,
                              QString::number(index % 11 / 10), status == "failed" ? "Said \"no\",\ntwice" : ""};
        db.run("INSERT INTO ledger VALUES (" +
               textsOf(row + times("yyyy-MM-dd HH:mm:ss"),
                       [&](const QString& cell) { return cell.isEmpty() ? "NULL" : db.text(cell); })
                   .join(", ") +
               ')');
        text += textsOf(row + times("M/d/yyyy H:mm:ss"),
                        [](QString cell) -> QString { return '"' + cell.replace('"', "\"\"") + '"'; })
                    .join(',') +
                "\r\n";
    }
    const QString file = sheetOf("Orders log - Sheet1.csv", text + ",,,,,,\r\n");

    const Ran sheet = ask("summary", file, {"--durations"});
    const Ran table = ask("summary", db.address.database, {"--durations"});
    EXPECT_EQ(sheet.json()["stuck"], 8) << qPrintable(sheet.err);
    for (const char* member : {"runs", "done", "failed", "duplicates", "buckets", "workflows", "seconds"})
        EXPECT_EQ(sheet.json()[member], table.json()[member]) << member;
    EXPECT_EQ(textsIn(ask("check", file).json().array(), "id"),
              textsIn(ask("check", db.address.database).json().array(), "id"));
    EXPECT_EQ(textsIn(ask("list", file, {"--key", "007"}).json().array(), "error"), QStringList("Said \"no\",\ntwice"));

    const Ran refused = ask("release", file, {"--stuck", "--release-by", "delete", "--reason", "why", "--yes"});
    EXPECT_EQ(refused.status, 3);
    EXPECT_THAT(refused.err, Mentions("read-only"));
    EXPECT_EQ(runProgram({"export", file, "--output", file}).status, 2);
    EXPECT_EQ(runProgram({"init", file}).status, 2);
    EXPECT_EQ(ask("summary", file).json()["runs"], 400);
}

TEST(Sheets, DatesThatReadBothWaysAreAskedAbout)
{
    const QString text = "event_id;status;started_at\na;done;03/04/2026 10:00\nb;pending;03/05/2026 10:00\n";
    const auto newest = [](const Ran& ran) { return ran.json()[0]["first_seen"].toString().left(10); };
    const QString file = sheetOf("either.csv", text, day(6, 1));
    const Ran asked = ask("list", file);
    EXPECT_EQ(asked.status, 3);
    EXPECT_THAT(asked.err, Mentions("--date-order"));
    EXPECT_EQ(newest(ask("list", file, {"--date-order", "day-first"})), "2026-05-03");

    const QString saved =
        writeScratchFile("either.toml", runProgram({"mapping", file, "--date-order", "month-first"}).out.toUtf8());
    EXPECT_EQ(newest(ask("list", saved)), "2026-03-05");
    EXPECT_EQ(newest(ask("list", sheetOf("early.csv", text, day(3, 6)))), "2026-03-05");
    EXPECT_EQ(newest(ask("list", sheetOf("plain.csv", text + "c;done;13/01/2026 10:00\n", day(6, 1)))), "2026-05-03");
}

TEST(Sheets, AreJudgedAsOfWhenTheyWereWrittenAndReadAgainWhenTheyChange)
{
    const QString text =
        "event_id,status,started_at\nold,pending,2026-03-05T08:00:00Z\nlive,pending,2026-03-05T09:59:00Z\n";
    const QString file = sheetOf("export.csv", text, day(3, 5) + 10h);
    const auto store = storeFor({.address = must(parseAddress(file))});
    EXPECT_EQ(keysOf(must(store->page({.filter = {.stuck = true}}))), QStringList("old"));
    sheetOf("export.csv", text + "new,pending,2026-03-05T11:00:00Z\n", day(3, 6));
    EXPECT_EQ(must(store->page({.filter = {.stuck = true}})).size(), 3);
}

TEST(Sheets, ThatWouldBeMisreadAreRefused)
{
    const QByteArray start =
        "event_id,status,error,started_at\n" + QByteArray("a,done,,2026-03-05T08:00:00Z\n").repeated(5);
    for (const auto& [rest, cause] : {std::pair{"b,failed,no, thanks,2026-03-05T08:00:00Z\n", "more cells"},
                                      {"b,pend", "cut short"},
                                      {"caf\xe9,done,,\n", "UTF-8"},
                                      {"b,failed,\"no,2026\n", "never closed"}})
        EXPECT_THAT(ask("summary", writeScratchFile("bad.csv", start + rest)).err, Mentions(cause));
    EXPECT_THAT(ask("summary", scratchPath("none.csv")).err, Mentions("Cannot read"));
}

} // namespace
} // namespace ledgerdesk
