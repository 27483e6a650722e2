#include "core/base/names.h"
#include "tests/bench/incident.h"
#include "tests/bench/ledgers.h"
#include "tests/bench/neighbours.h"
#include "tests/bench/other_commands.h"
#include "tests/bench/runbook.h"
#include "tests/bench/timing.h"
#include "tests/support/relay.h"
#include "tests/support/sandbox.h"

#include <QApplication>
#include <QCommandLineParser>

using namespace ledgerdesk;

namespace {

void reportIncident(const IncidentTimes& times)
{
    std::printf("  %-26s %11s %11s %9s\n", "", "ledgerdesk", "by hand", "faster");
    StepTime total;
    QList<double> laterRatios;
    for (const StepTime& step : times.steps) {
        printRatio(step.name, step.window, step.byHand);
        total.window += step.window;
        total.byHand += step.byHand;
        laterRatios << step.byHand / step.window;
    }
    laterRatios.removeFirst();
    std::ranges::sort(laterRatios);
    const qsizetype middle = laterRatios.size() / 2;
    printRatio("THE WHOLE INCIDENT", total.window, total.byHand);
    printRatio("with connecting by hand", total.window, total.byHand + times.connecting);
    printRatio("open, until first rows", times.firstRows, times.steps.first().byHand);
    std::printf("  median later view %.1fx; GUI thread held at most %.0f ms; peak memory %.0f MB\n",
                (laterRatios[middle - 1] + laterRatios[middle]) / 2, times.longestStall * 1000, times.peakMegabytes);
}

void bench(Engine engine, Variant variant, qint64 rows, int repeats, bool isBrief)
{
    std::printf("%s, %s, %lld rows\n", qPrintable(engineName(engine)), qPrintable(nameOf(variant)), rows);
    if (engine == Engine::Mysql)
        sharedServer(engine).restart({"--innodb-buffer-pool-size=6G", "--innodb-log-file-size=2G"});
    const Database db(engine);
    buildLedger(db, variant, rows);
    if (variant == Variant::Outage)
        return benchRunbook(db);
    std::optional<Relay> relay;
    if (variant == Variant::Latency && engine != Engine::Sqlite)
        relay.emplace(db.address, 50ms);
    const IncidentTimes times = workIncident(db, relay ? relay->address() : db.address, repeats);
    reportIncident(times);
    if (variant != Variant::Reference)
        return;
    if (const StepTime search = findByPayload(db, repeats); search.window > 0)
        printRatio(search.name, search.window, search.byHand);
    if (isBrief)
        return;
    const TabTimes tabs = timeTabs(db);
    std::printf("  overview: figures %.2f s, rankings %.2f s; health: first finding %.2f s, all %.2f s; report %.2f s, "
                "%.1fx the opening; GUI thread held at most %.0f ms\n",
                tabs.figures, tabs.rankings, tabs.firstFinding, tabs.health, tabs.report,
                tabs.report / times.steps.first().window, tabs.longestStall * 1000);
    const AtRest atRest = watchAtRest(db);
    std::printf("  left open: database busy %.1f%% of the time; changes shown after %.1f s\n", atRest.busy * 100,
                atRest.lag);
    benchOtherCommands(db, times.steps.first().byHand);
    benchN8n(engine);
    benchState(engine, std::clamp<qint64>(rows / 100, 1000, 100'000));
}

} // namespace

int main(int argc, char** argv)
try {
    enterSandbox();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("LEDGERDESK_PATIENCE", "3600");
    qputenv("QT_LOGGING_RULES", "default.warning=false"); // The offscreen platform complains of each window.
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const QApplication application(argc, argv);
    const QStringList engines{"sqlite", "postgres", "mariadb", "redis"};
    QCommandLineParser options;
    options.setApplicationDescription(
        "Works an incident in the real window and in hand-written SQL, and prints the ratios.");
    options.addHelpOption();
    options.addOptions({{"engine", engines.join(", ") + "; by default each in turn", "name"},
                        {"variant", allNames<Variant>().join(", "), "name", "reference"},
                        {"rows", "How many runs the ledger has; on Redis, at most a million", "count", "10000000"},
                        {"repeats", "Each time is the median of this many", "count", "3"},
                        {"brief", "Only the incident, and a search in payloads"}});
    options.process(application);
    if (!options.isSet("engine")) {
        // A process each, so that each has its own peak memory.
        const auto passes = [&](const QString& engine) {
            return QProcess::execute(argv[0], QApplication::arguments().sliced(1) << "--engine" << engine) == 0;
        };
        return std::ranges::all_of(engines, passes) ? 0 : 1;
    }
    const std::optional<Variant> variant = fromName<Variant>(options.value("variant"));
    const qsizetype engine = engines.indexOf(options.value("engine"));
    if (!variant || engine < 0 || options.value("rows").toLongLong() < 1000 || options.value("repeats").toInt() < 1)
        options.showHelp(2);
    const auto stopServers = qScopeGuard(stopSharedServers);
    const qint64 rows = options.value("rows").toLongLong();
    if (static_cast<Engine>(engine) != Engine::Redis)
        bench(static_cast<Engine>(engine), *variant, rows, options.value("repeats").toInt(), options.isSet("brief"));
    else if (variant == Variant::Reference)
        benchRedis(std::min<qint64>(rows, 1'000'000), options.value("repeats").toInt());
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
