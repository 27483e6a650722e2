#include "tests/bench/other_commands.h"

#include "core/mapping/ledger_file.h"
#include "tests/bench/ledgers.h"
#include "tests/bench/timing.h"
#include "tests/driver/window_driver.h"
#include "tests/support/program.h"
#include "ui/runs/run_model.h"

#include <QApplication>

#include <stdexcept>

namespace ledgerdesk {

namespace {

constexpr int exitOnFindings = 3;

double timeClient(const Database& db, const QString& sql)
{
    return timeOf(1, [&] { runInClient(db.address, sql, scratchPath("dump.csv")); });
}

void benchReading(const Database& db, const QString& file)
{
    const QString failed = "SELECT * FROM run_ledger WHERE status = 'failed'";
    printRatio("list failed", timeCommand(1, {"list", file, "--state", "failed", "--limit", "200"}),
               timeClient(db, failed + " ORDER BY created_at DESC LIMIT 200;"));

    const auto dump = [&](const QString& query) {
        return timeClient(db, db.pick(".mode csv\n%1;", "COPY (%1) TO STDOUT CSV;", "%1;").arg(query));
    };
    const Instant since = localNow() - 9 * 24h;
    const double tenth = dump("SELECT * FROM run_ledger WHERE created_at >= '" + Zone().stamp(since) + '\'');
    for (const QString format : {"csv", "jsonl"})
        printRatio(
            "export a tenth, " + format,
            timeCommand(1, {"export", file, "--since", Zone().iso(since), "--output", scratchPath("a." + format)}),
            tenth);
    printRatio("export failed, xlsx",
               timeCommand(1, {"export", file, "--state", "failed", "--output", scratchPath("a.xlsx")}), dump(failed));

    WindowDriver driver;
    driver.window.open(Definition{.address = db.address});
    driver.settle();
    driver.click("failedTile");
    driver.settle();
    const double sorting = timeOf(1, [&] {
        driver.clickHeading("runs", RunModel::KeySection);
        driver.settle();
        QApplication::processEvents();
    });
    printRatio("sort failed by key", sorting, timeClient(db, failed + " ORDER BY idempotency_key LIMIT 200;"));
}

void benchRepairing(const Database& db, const QString& file)
{
    const double bare = timeClient(db, "BEGIN; DELETE FROM run_ledger WHERE status = 'pending'; ROLLBACK;");
    Ran released;
    const double release =
        timeOf(1, [&] { released = runProgram({"release", file, "--stuck", "--reason", "bench", "--yes", "--json"}); });
    if (released.status != 0 && released.status != exitOnFindings)
        throw std::runtime_error(released.err.toStdString());
    printRatio("release all stuck", release, bare);
    const QString repair = released.json()["repair"].toString();
    if (repair.isEmpty()) // A small ledger may have nothing stuck.
        return;

    double tab = 0;
    {
        WindowDriver driver;
        driver.window.open(Definition{.address = db.address});
        driver.settle();
        tab = timeOf(1, [&] {
            driver.showTab("tabs", "Repairs");
            WindowDriver::until([&] { return !driver.cells("audit", 0).isEmpty(); }, "the audit");
            QApplication::processEvents();
        });
    }
    const double audit = timeCommand(1, {"audit", file});
    const double undo = timeCommand(1, {"undo", file, repair, "--reason", "bench", "--yes"});
    std::printf("  of %d released runs: Repairs tab %.2f s; audit %.2f s; undo %.2f s, %.1fx the release\n",
                released.json()["changed"].toInt(), tab, audit, undo, undo / release);
}

} // namespace

void benchOtherCommands(const Database& db, double openByHand)
{
    printRatio("summary (command)", timeCommand(1, {"summary", db.address.text(), "--json"}), openByHand);

    // With a saved mapping, as a ledger that is exported and repaired has.
    const QString file = scratchPath("bench.toml");
    must(writeLedgerFile(confirmed(db.open(ReleaseBy::Delete, "run_ledger")->ledger()), file));
    benchReading(db, file);
    const double opening = timeCommand(1, {"summary", file});
    std::printf("  report %.1fx and check %.1fx the %.2f s of summary\n",
                timeCommand(1, {"report", file, "--since", "7d", "--output", scratchPath("report.pdf")}) / opening,
                timeCommand(1, {"check", file}, exitOnFindings) / opening, opening);
    benchRepairing(db, file);
}

} // namespace ledgerdesk
