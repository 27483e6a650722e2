#include "tests/bench/incident.h"

#include "core/base/names.h"
#include "core/service/run_list.h"
#include "tests/bench/ledgers.h"
#include "tests/bench/timing.h"
#include "tests/driver/window_driver.h"
#include "tests/support/program.h"
#include "ui/kit/kit.h"

#include <QApplication>
#include <QDeadlineTimer>
#include <QScrollBar>
#include <QSet>
#include <QTest>

#include <unistd.h>

namespace ledgerdesk {

namespace {

/// What one step showed.
struct Seen {
    QString name;
    double seconds = 0;
    Filter filter;
    bool withFigures = true;
    Counts counts;
    QStringList keys;
    Instant now;
};

/// The processor time of the process or thread in that folder of /proc, and if asked of its children, dead or alive.
double processorSeconds(const QString& folder, bool withChildren)
{
    const QStringList fields = readFile(folder + "/stat").section(") ", -1).split(' ');
    double ticks = 0;
    for (const QString& field : fields.mid(11, withChildren ? 4 : 2))
        ticks += field.toDouble();
    double seconds = ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
    const QString children =
        withChildren ? readFile(folder + "/task/" + folder.section('/', -1) + "/children") : QString();
    for (const QString& child : children.split(' ', Qt::SkipEmptyParts))
        seconds += processorSeconds("/proc/" + child, true);
    return seconds;
}

/// SQLite runs on the program's own threads, so for it this is all of those but the window's.
double databaseSeconds(Engine engine)
{
    if (engine != Engine::Sqlite)
        return processorSeconds("/proc/" + QString::number(sharedServer(engine).processId()), true);
    return processorSeconds("/proc/self", false) - processorSeconds("/proc/thread-self", false);
}

QList<Seen> workInWindow(const Address& address, const QString& key, IncidentTimes& times)
{
    WindowDriver driver;
    driver.window.setZone({});
    driver.window.repaint();
    QApplication::processEvents();
    const StallWatch watch;
    QList<Seen> steps;
    const auto step = [&](const QString& name, bool withFigures, const std::function<void()>& act,
                          bool settles = true) {
        QElapsedTimer timer;
        timer.start();
        act();
        if (settles)
            driver.settle();
        QApplication::processEvents(); // Which paints whatever has changed.
        const double seconds = secondsSince(timer);

        steps << Seen{name,
                      seconds,
                      driver.runs().filter(),
                      withFigures,
                      driver.session().view()->matching.total,
                      keysOf(driver.runs().runs()),
                      driver.session().live().summary().now};
    };
    // As a drag on a chart does it.
    const auto show = [&](const Filter& filter) { driver.session().setFilter(filter); };
    const auto daysAgo = [&](int days) { return driver.session().now() - 24h * days; };

    step("open", true, [&] {
        QElapsedTimer timer;
        timer.start();
        driver.window.open(Definition{.address = address});
        WindowDriver::until([&] { return !driver.runs().runs().isEmpty(); }, "the first rows");
        QApplication::processEvents();
        times.firstRows = secondsSince(timer);
    });
    step("last 30 days", true, [&] { driver.pick("range", "Last 30 days"); });
    step("one workflow", true, [&] {
        driver.pick("range", "All time");
        driver.pick("workflow", "workflow-03");
    });
    step("storm day", true, [&] { show({.since = daysAgo(10), .until = daysAgo(9)}); });
    step("failed", true, [&] {
        driver.click("clearFilters");
        driver.click("failedTile");
    });
    step("stuck", true, [&] { driver.click("stuckTile"); });
    step("go to 45 days ago", false, [&] { show({.until = daysAgo(45)}); });
    step("exact key", false, [&] { driver.type("search", key); });
    // By hand only the keys are searched, so this ends when those show, though the window goes on to the other columns.
    const auto findPartOfKey = [&] {
        driver.type("search", key.right(7));
        const RunList& list = driver.runs();
        WindowDriver::until(
            [&] { return !list.isLoading() || std::ranges::contains(list.runs(), State::Done, &Run::state); },
            "the keys");
    };
    step("key contains", false, findPartOfKey, false);
    step("last 24 hours", true, [&] {
        driver.click("clearFilters");
        driver.pick("range", "Last 24 hours");
    });
    step("everything again", true, [&] { driver.click("clearFilters"); });

    auto* table = driver.find<ListView>("runs");
    QTest::keyClick(table, Qt::Key_A, Qt::ControlModifier);
    const QDeadlineTimer scrolling(1s);
    WindowDriver::until(
        [&] {
            table->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
            return scrolling.hasExpired();
        },
        "the scroll");
    times.longestStall = watch.longest;
    return steps;
}

/// One grouped query for the tiles, charts and workflows, then the first rows: the least that a view costs by hand.
QString byHand(const Database& db, const Seen& seen)
{
    const auto time = [](Instant instant) { return '\'' + Zone().stamp(instant) + '\''; };
    const Filter& filter = seen.filter;
    const QString stuck = "status = 'pending' AND created_at < " + time(seen.now - 15min);
    const QString where = allOf(
        {filter.since ? "created_at >= " + time(*filter.since) : QString(),
         filter.until ? "created_at < " + time(*filter.until) : QString(),
         filter.workflow ? "workflow_name = " + db.text(*filter.workflow) : QString(), filter.stuck ? stuck : QString(),
         filter.states.isEmpty() ? QString() : "status = " + db.text(nameOf(filter.states.first())),
         filter.keys.isEmpty() ? QString() : "idempotency_key = " + db.text(filter.keys.first()),
         filter.find.isEmpty() ? QString() : "idempotency_key LIKE " + db.text('%' + filter.find + '%')});
    const bool hourly = filter.since && filter.until.value_or(seen.now) - *filter.since < 48h;
    const QString bucket =
        hourly ? db.pick("substr(created_at, 1, 13)", "date_trunc('hour', created_at)",
                         "unix_timestamp(created_at) DIV 3600")
               : db.pick("substr(created_at, 1, 10)", "date_trunc('day', created_at)", "date(created_at)");
    const QString figures = "SELECT " + bucket +
                            ", workflow_name, status, count(*), sum(duplicate_count), count(CASE WHEN " + stuck +
                            " THEN 1 END) FROM run_ledger WHERE " + where + " GROUP BY 1, 2, 3;\n";
    return (seen.withFigures ? figures : QString()) + "SELECT * FROM run_ledger WHERE " + where +
           " ORDER BY created_at DESC LIMIT 200;";
}

void compare(const Seen& seen, const QString& printed, qint64 slack)
{
    Counts counts{.duplicates = 0};
    QSet<QString> keys;
    for (const QStringView line : QStringView(printed).tokenize(u'\n', Qt::SkipEmptyParts)) {
        const QList<QStringView> fields = line.split('\t');
        if (fields.size() != 6) {
            keys << fields[1].toString();
            continue;
        }
        counts.byState.at(static_cast<size_t>(*fromName<State>(fields[2].toString()))) += fields[3].toLongLong();
        *counts.duplicates += fields[4].toLongLong();
        counts.stuck += fields[5].toLongLong();
    }
    // Rows of one second may come in any order by hand, so the page's last second can differ, as can a claim that turns
    // stuck in it.
    const bool sameRows = keys.size() == seen.keys.mid(0, 200).size() &&
                          (keys - QSet<QString>(seen.keys.begin(), seen.keys.end())).size() <= slack;
    const bool sameFigures =
        !seen.withFigures ||
        (std::abs(counts.stuck - seen.counts.stuck) <= slack &&
         (seen.filter.stuck || (counts.byState == seen.counts.byState && counts.duplicates == seen.counts.duplicates)));
    if (!sameRows || !sameFigures)
        throw std::runtime_error("The window and plain SQL disagree on: " + seen.name.toStdString());
}

} // namespace

TabTimes timeTabs(const Database& db)
{
    WindowDriver driver;
    driver.window.open(Definition{.address = db.address});
    driver.settle();
    const StallWatch watch;
    QElapsedTimer timer;
    const auto secondsUntil = [&](const std::function<bool()>& condition) {
        WindowDriver::until(condition, "the tab");
        QApplication::processEvents();
        return secondsSince(timer);
    };
    TabTimes times;
    timer.start();
    driver.showTab("tabs", "Overview");
    times.figures = secondsUntil([&] { return !driver.cells("workflows", 0).isEmpty(); });
    times.rankings = secondsUntil([&] { return !driver.cells("duplicatedKeys", 0).isEmpty(); });
    driver.click("report");
    timer.start();
    driver.type("path", scratchPath("window.pdf"));
    times.report = secondsUntil([&] { return driver.text("message").startsWith("Wrote"); });
    driver.click("close");
    timer.start();
    driver.showTab("tabs", "Health");
    const auto finished = [&] { return driver.text("check") == "Check again"; };
    times.firstFinding = secondsUntil([&] { return driver.look("message") || finished(); });
    times.health = secondsUntil(finished);
    times.longestStall = watch.longest;
    return times;
}

StepTime findByPayload(const Database& db, int repeats)
{
    const QString key = db.value("SELECT idempotency_key FROM run_ledger WHERE status = 'pending' ORDER BY id LIMIT 1");
    db.run(R"(UPDATE run_ledger SET result = '{"email": "Ada.Byron@example.com"}' WHERE idempotency_key = )" +
           db.text(key));
    QList<double> seconds;
    for (int round = 0; round < repeats && !key.isEmpty(); ++round) {
        WindowDriver driver;
        driver.window.open(Definition{.address = db.address});
        driver.settle();
        QTest::qWait(1500); // A claim with a result is a doubt, for which the view is built anew.
        driver.settle();
        seconds << timeOf(1, [&] {
            driver.type("search", "ada.byron@");
            WindowDriver::until([&] { return keysOf(driver.runs().runs()) == QStringList(key); }, "the run");
            QApplication::processEvents();
        });
    }
    const QString query = "SELECT * FROM run_ledger WHERE " +
                          db.pick("result LIKE", "result::text ILIKE", "lower(result) LIKE") + " '%ada.byron@%';";
    return {"stuck run by its payload", key.isEmpty() ? 0 : median(seconds),
            timeOf(repeats, [&] { runInClient(db.address, query); })};
}

AtRest watchAtRest(const Database& db)
{
    const QString oldest = db.value("SELECT id FROM run_ledger WHERE status = 'pending' ORDER BY id LIMIT 1");
    WindowDriver driver;
    driver.window.open(Definition{.address = db.address});
    driver.settle();
    const auto done = [&] { return driver.session().view()->all.total.of(State::Done); };
    const qint64 expected = done() + (oldest.isEmpty() ? 1 : 2);
    const double before = databaseSeconds(db.engine());
    const QDeadlineTimer resting(20s);
    const double rested = timeOf(1, [&] { WindowDriver::until([&] { return resting.hasExpired(); }, "the rest"); });
    const double busy = (databaseSeconds(db.engine()) - before) / rested;

    // Just after a refresh, which is the worst moment.
    const Instant counted = driver.session().live().summary().now;
    WindowDriver::until([&] { return driver.session().live().summary().now != counted; }, "a refresh");
    db.run("INSERT INTO run_ledger (id, idempotency_key, workflow_name, status) SELECT max(id) + 1, 'new', "
           "'workflow-00', 'done' FROM run_ledger;\n"
           "UPDATE run_ledger SET status = 'done' WHERE id = 0" +
           oldest);
    const auto shown = [&] { return done() == expected && driver.runs().runs().first().key() == "new"; };
    return {timeOf(1, [&] { WindowDriver::until(shown, "the changes"); }), busy};
}

IncidentTimes workIncident(const Database& db, const Address& address, int repeats)
{
    // Warms the cache for both sides alike.
    const qint64 rows =
        runInClient(address, "SELECT count(*) FROM run_ledger WHERE error IS NULL OR error <> '';").toLongLong();
    IncidentTimes times;
    QList<QList<Seen>> rounds;
    QList<double> firstRows;
    QList<double> stalls;
    for (int i = 0; i < repeats; ++i) {
        rounds << workInWindow(address, "ORD-0000482710", times);
        firstRows << times.firstRows;
        stalls << times.longestStall;
        if (i == 0)
            times.peakMegabytes =
                readFile("/proc/self/status").section("VmHWM:", 1).section("kB", 0, 0).toDouble() / 1024;
    }
    times.firstRows = median(firstRows);
    times.longestStall = std::ranges::max(stalls);

    times.connecting = timeOf(3, [&] { runInClient(address, "SELECT 1;"); });
    const QString output = scratchPath("by-hand.txt");
    for (qsizetype index = 0; index < rounds.last().size(); ++index) {
        const Seen& seen = rounds.last()[index];
        QList<double> window;
        for (const QList<Seen>& round : rounds)
            window << round[index].seconds;
        const double seconds = timeOf(repeats, [&] { runInClient(address, byHand(db, seen), output); });
        compare(seen, readFile(output), rows / 7'776'000 + 1);
        times.steps << StepTime{seen.name, median(window), std::max(seconds - times.connecting, 0.0)};
    }
    return times;
}

} // namespace ledgerdesk
