#include "tests/bench/runbook.h"

#include "core/mapping/ledger_file.h"
#include "core/service/run_list.h"
#include "tests/bench/ledgers.h"
#include "tests/bench/timing.h"
#include "tests/driver/window_driver.h"
#include "tests/support/program.h"

#include <QApplication>

namespace ledgerdesk {

namespace {

constexpr int exitOnFindings = 3;
constexpr const char* nobodysUrl = "http://127.0.0.1:9/hook"; // Only previews name it.

struct Outage {
    QString ledgerFile;
    QString providerFile;
    QString workerFile;
    QString complaint; ///< The email address in one stuck run.
};

Outage prepare(const Database& db)
{
    Outage outage{scratchPath("outage.toml"), scratchPath("provider.csv")};
    Definition definition = confirmed(db.open(ReleaseBy::Delete, "run_ledger")->ledger());
    definition.integrations.amount = AmountSource{.from = "payload.amount"};
    must(writeLedgerFile(definition, outage.ledgerFile));
    // The middle half of the runs, and of the stuck ones every other.
    runInClient(
        db.address,
        "SELECT 'id', 'Created', 'Status', 'Key', 'Description';\n"
        "SELECT execution_id, created_at, 'Paid', idempotency_key, workflow_name FROM run_ledger WHERE id * 4 "
        "BETWEEN (SELECT max(id) FROM run_ledger) AND (SELECT max(id) * 3 FROM run_ledger) AND (status = 'done' "
        "OR status = 'pending' AND id % 2 = 0);",
        outage.providerFile);
    outage.workerFile = writeScratchFile(
        "worker.sql",
        db.spell(
              "-- claim\nINSERT {ignore} INTO run_ledger (id, idempotency_key, workflow_name, status) VALUES (0, :key, "
              "'w', 'pending') {or_nothing};\n-- done\nUPDATE run_ledger SET status = 'done' WHERE idempotency_key = "
              ":key")
            .toUtf8());
    outage.complaint = 'c' + db.value("SELECT min(id) FROM run_ledger WHERE status = 'pending'") + "@example.com";
    return outage;
}

/// Returns the repair's id.
QString workInWindow(const Database& db, const Outage& outage)
{
    WindowDriver driver;
    driver.window.repaint();
    QApplication::processEvents();
    const auto step = [&](const char* name, const std::function<void()>& act) {
        const StallWatch watch;
        const double seconds = timeOf(1, [&] {
            act();
            QApplication::processEvents();
        });
        std::printf("  window: %-28s %7.2f s, held %3.0f ms\n", name, seconds, watch.longest * 1000);
    };
    step("open, with the money", [&] {
        driver.window.open(must(readLedgerFile(outage.ledgerFile)));
        driver.settle();
        WindowDriver::until([&] { return driver.find("stuckTile")->accessibleName().contains("EUR"); }, "the money");
    });
    step("find the complaint", [&] {
        driver.type("search", outage.complaint);
        WindowDriver::until([&] { return driver.runs().runs().size() == 1; }, "the run");
    });
    driver.click("clearFilters");
    step("propose a match", [&] {
        WindowDriver::drop(&driver.window, outage.providerFile);
        driver.untilText("evidenceMatches", "are found in this way");
    });
    step("judge", [&] {
        driver.click("confirm");
        driver.untilText("confirm", "done and release");
    });
    driver.type("reason", "bench");
    driver.session().lock().unlock();
    step("apply", [&] {
        driver.click("confirm");
        driver.untilText("title", "Changed");
    });
    step("follow the released keys", [&] {
        driver.click("close");
        driver.untilText("incidents", "yet to be done");
    });
    step("Repairs", [&] {
        driver.showTab("tabs", "Repairs");
        driver.untilText("sinceThenTotals", "Still free");
    });
    step("preview a delivery", [&] {
        driver.click("deliver");
        driver.type("deliverUrl", nobodysUrl);
        driver.untilText("confirm", "to 127.0.0.1");
    });
    driver.click("close");
    step("run times", [&] {
        driver.showTab("tabs", "Overview");
        constexpr int medianColumn = 7;
        WindowDriver::until([&] { return driver.cells("workflows", medianColumn).value(0).contains('s'); },
                            "run times");
    });
    return db.value("SELECT min(repair_id) FROM ledgerdesk_audit_run_ledger");
}

double joinByHand(const Database& db, const Outage& outage)
{
    const QString load = "CREATE TEMPORARY TABLE provider (id text, created text, status text, charged varchar(64), "
                         "description text);\n" +
                         db.pick(".import '%1' provider\n", "\\copy provider FROM '%1'\n",
                                 "LOAD DATA LOCAL INFILE '%1' INTO TABLE provider;\n")
                             .arg(outage.providerFile);
    return timeOf(3, [&] {
        runInClient(
            db.address,
            load + db.pick("", "", "CREATE INDEX by_key ON provider (charged);") +
                "SELECT idempotency_key, charged FROM run_ledger LEFT JOIN provider ON charged = idempotency_key "
                "AND provider.status = 'Paid' WHERE run_ledger.status = 'pending';",
            scratchPath("joined.txt"));
    });
}

void workByCommands(const Database& db, const Outage& outage, const QString& windowsRepair)
{
    const auto step = [&](const char* name, const QString& command, const QStringList& options) {
        const double seconds = timeCommand(1, QStringList{command, outage.ledgerFile} + options, exitOnFindings);
        std::printf("  command: %-27s %7.2f s\n", name, seconds);
    };
    const QStringList confirming{"--reason", "bench", "--yes"};
    step("preview a delivery", "deliver",
         {"--repair", windowsRepair, "--to", nobodysUrl, "--body", "payload", "--reason", "bench"});
    step("report the incident", "report", {"--repair", windowsRepair, "--output", scratchPath("incident.pdf")});
    step("check", "check", {});
    step("metrics", "metrics", {});
    step("undo", "undo", QStringList(windowsRepair) + confirming);

    step("summary, with the money", "summary", {});
    step("summary --durations", "summary", {"--durations"});
    step("list --find, stuck", "list", {"--stuck", "--find", outage.complaint});
    step("list --where", "list", {"--where", "payload.email=" + outage.complaint});
    step("mapping --worker", "mapping", {"--worker", outage.workerFile});
    const QStringList judging{"--stuck", "--against", outage.providerFile, "--match",
                              "key=Key", "--when",    "Status=Paid"};
    printRatio("reconcile", timeCommand(3, QStringList{"reconcile", outage.ledgerFile} + judging, exitOnFindings),
               joinByHand(db, outage));
    const QString plan = scratchPath("plan.json");
    step("reconcile --save-plan", "reconcile", judging + QStringList{"--reason", "bench", "--save-plan", plan});
    step("apply", "apply", {plan, "--against", outage.providerFile, "--yes"});
    const QString repair =
        db.value("SELECT repair_id FROM ledgerdesk_audit_run_ledger ORDER BY repaired_at DESC LIMIT 1");
    step("close", "close", QStringList(repair) + confirming);
}

} // namespace

void benchRunbook(const Database& db)
{
    const Outage outage = prepare(db);
    workByCommands(db, outage, workInWindow(db, outage));
}

} // namespace ledgerdesk
