#include "core/export/workbook.h"
#include "core/model/export_request.h"
#include "core/repair/apply.h"
#include "core/repair/plan_runs.h"
#include "tests/support/database.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonValue>

namespace ledgerdesk {

namespace {

using testing::AllOf;
using testing::Not;

/// As another library reads it: for each sheet its frozen cell, then each row's cells as type and value.
QJsonArray readWorkbook(const QString& path)
{
    const QString script = "import json, openpyxl, sys\nfrom openpyxl.utils.escape import unescape\n"
                           "print(json.dumps([[s.freeze_panes] + [[c.data_type + ':' + unescape(str(c.value)) for c in "
                           "r] for r in s.rows] for s in openpyxl.load_workbook(sys.argv[1])]))";
    return QJsonDocument::fromJson(outputOf("/usr/bin/python3", {"-c", script, path}).toUtf8()).array();
}

QStringList cellsOf(const QJsonValue& row)
{
    return textsOf(row.toArray(), [](const QJsonValue& cell) { return cell.toString(); });
}

class Files : public OnEachEngine {
protected:
    void SetUp() override
    {
        db.createLedger();
        db.add({{"=1+1", "done", 30h, "<b>Zoë</b>", 4},
                {"000123", "failed", 2h},
                {"<script>alert(1)</script>", "pending", 3h},
                {"released", "pending", 4h}});
        db.run(
            R"(UPDATE ledger SET result = '{"n":12345678901234567890,"card_number":"hunter2"}', error = 'GET https://u:hunter2@api.example.com failed')");
        must(applyPlan(*db.open(), must(planRepair(*db.open(), Action::Release, Filter{.keys = {"released"}})),
                       "<i>died</i> with token=hunter2"));
    }

    QString write(const QString& command, const QString& name, const QStringList& arguments = {}) const
    {
        const Ran ran = runProgram(QStringList{command, db.address.text(), "--output", scratchPath(name)} + arguments);
        EXPECT_EQ(ran.status, 0) << qPrintable(ran.err);
        return scratchPath(name);
    }
};
INSTANTIATE_ON_EACH_ENGINE(Files);

TEST_P(Files, AWorkbookHasRealDatesAndNumbersAndKeysAsText)
{
    db.run("UPDATE ledger SET created_at = " +
           db.pick("'2026-07-01T10:00:00Z'", "'2026-07-01 10:00:00+00'", "'2026-07-01 10:00:00'") +
           " WHERE status = 'done'");
    const QJsonValue sheet = readWorkbook(write("export", "runs.xlsx", {"--zone", "Europe/Berlin"})).at(0);
    EXPECT_EQ(sheet[0].toString(), "A2");
    EXPECT_THAT(cellsOf(sheet[1]), testing::Contains("s:first_seen (Europe/Berlin)"));
    EXPECT_EQ(cellsOf(sheet[3]).first(), "s:000123");
    EXPECT_THAT(cellsOf(sheet[4]).first(9),
                testing::ElementsAre("s:=1+1", "s:done", "b:False", "s:<b>Zoë</b>", "d:2026-07-01 12:00:00", "n:1",
                                     "s:done", "s:e1", "n:4"));
    EXPECT_THAT(cellsOf(sheet[4]).join(' '), AllOf(Mentions("12345678901234567890"), Not(Mentions("hunter2"))));
}

TEST_P(Files, JsonLinesAndTheAuditAreMaskedUnlessRevealed)
{
    const QStringList lines = readFile(write("export", "runs.jsonl")).split('\n', Qt::SkipEmptyParts);
    ASSERT_EQ(lines.size(), 3);
    const QJsonDocument run = QJsonDocument::fromJson(lines.last().toUtf8());
    EXPECT_EQ(run["key"].toString(), "=1+1");
    EXPECT_EQ(run["duplicate_count"].toInt(), 4);
    EXPECT_TRUE(run["stuck"].isBool() && run["last_seen_at"].isNull());
    EXPECT_THAT(lines.join(' '), Not(Mentions("hunter2")));
    for (const QString name : {"audit.jsonl", "audit.csv"}) {
        EXPECT_THAT(
            readFile(write("export", name, {"--audit"})),
            AllOf(Mentions("released"), Mentions("still-free"), Mentions("card_number"), Not(Mentions("hunter2"))));
        EXPECT_THAT(readFile(write("export", name, {"--audit", "--reveal"})), Mentions("hunter2"));
    }
    EXPECT_EQ(readFile(write("export", "none.jsonl", {"--audit", "--until", "1h"})), "");
}

TEST_P(Files, BothReportsSayTheSameAndKeepTextAsText)
{
    const QStringList range{"--since", "24h", "--zone", "Asia/Kathmandu"};
    const QString html = readFile(write("report", "report.html", range));
    const QString pdf = outputOf("pdftotext", {"-layout", write("report", "report.pdf", range), "-"});
    for (const QString part :
         {"Asia/Kathmandu", "Compared with", "+100.0%, was 1", "Runs by state", "Release (delete)", "<i>died</i>",
          "released", "<script>alert(1)</script>", "1 claim is stuck.", "api.example.com"}) {
        EXPECT_THAT(pdf, Mentions(part));
        EXPECT_THAT(html, Mentions(part.toHtmlEscaped()));
    }
    EXPECT_THAT(html + pdf, Not(Mentions("hunter2")));
    EXPECT_THAT(html, AllOf(Not(Mentions("<script")), Not(Mentions("src=\"http")), Mentions("src=\"data:image/png")));
}

TEST_P(Files, CheckExitsThreeUntilTheCauseIsGone)
{
    const Ran found = runProgram({"check", db.address.text(), "--json"});
    EXPECT_EQ(found.status, 3);
    EXPECT_EQ(found.json()[0]["id"].toString() + ' ' + found.json()[0]["severity"].toString(), "stuck-claims error");
    repairNow(*db.open(), Action::MarkDone, {.stuck = true});
    const Ran clean = runProgram({"check", db.address.text(), "--json"});
    EXPECT_EQ(clean.status, 0);
    EXPECT_EQ(clean.out, "[]\n");
}

TEST(Reports, SayHowMuchALongListLeavesOutAndNeverHarmAnExistingFile)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.addStuck(180);
    const QString path = scratchPath("long.pdf");
    ASSERT_EQ(runProgram({"report", db.address.text(), "--output", path}).status, 0);
    const QString text = outputOf("pdftotext", {path, "-"});
    EXPECT_THAT(text, AllOf(Mentions("160 older claims are left out"), Mentions("Page 2 of ")));
    db.run("DROP TABLE ledger");
    EXPECT_EQ(runProgram({"report", db.address.text(), "--output", path}).status, 1);
    EXPECT_EQ(outputOf("pdftotext", {path, "-"}), text);
}

TEST(Workbooks, GoOnInFurtherSheetsAndKeepAnyText)
{
    const QStringList texts{"<r><t>bold</t></r>", "_x0041_", QString::fromLatin1("a\0\x1b\rb", 5),
                            " padded ",           "😀&<",    "+1",
                            QString(40'000, 'x')};
    const QString path = scratchPath("sheets.xlsx");
    const auto workbook = must(createWorkbook(must(WholeFile::create(path)), {"Runs", {"text", "number"}}, 4));
    EncodedRows rows;
    for (const QString& text : texts)
        workbook->encode({{Value::Kind::Text, text}, {Value::Kind::Number, "9007199254740993"}}, rows);
    must(workbook->append(rows));
    EXPECT_EQ(must(workbook->commit({})), 1);

    QStringList read;
    for (const QJsonValue sheet : readWorkbook(path)) {
        EXPECT_THAT(cellsOf(sheet[1]), testing::ElementsAre("s:text", "s:number"));
        EXPECT_EQ(cellsOf(sheet[2]).last(), "s:9007199254740993");
        for (qsizetype row = 2; row < sheet.toArray().size(); ++row)
            read << cellsOf(sheet[row]).first().sliced(2);
    }
    ASSERT_EQ(read.size(), texts.size());
    EXPECT_EQ(read.first(6), texts.first(6));
    EXPECT_THAT(read.last().right(40), Mentions("[cut: 40,000 characters in all]"));
}

TEST(Exports, ThatCannotBeWrittenWholeLeaveNothingBehind)
{
    const Database db(Engine::Sqlite);
    db.createLedger();
    db.addStuck(5000);
    const QDir folder(scratchPath("full"));
    folder.mkpath(".");
    for (const QString& suffix : allNames<ExportFormat>()) {
        const QString path = writeScratchFile("full/runs." + suffix, "as it was");
        EXPECT_THAT(
            outputOf("bash",
                     {"-c", R"(trap '' XFSZ; ulimit -f 100; "$0" export "$1" --output "$2" 2>&1; echo status $?)",
                      LEDGERDESK_PROGRAM, db.address.text(), path}),
            AllOf(Mentions("Cannot write"), Mentions("status 1")));
        EXPECT_EQ(readFile(path), "as it was");
    }
    EXPECT_EQ(folder.entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot).size(), 3);
    EXPECT_EQ(runProgram({"export", db.address.text(), "--output", scratchPath("runs.txt")}).status, 2);
}

} // namespace

} // namespace ledgerdesk
