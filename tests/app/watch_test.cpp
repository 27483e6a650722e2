#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/health/finding_tracker.h"
#include "core/service/notifier.h"
#include "tests/support/background_program.h"
#include "tests/support/commands.h"
#include "tests/support/http_worker.h"

#include <deque>
#include <random>

namespace ledgerdesk {
namespace {

QString headlines(const FindingChanges& changes)
{
    return textsOf(changes, [](const FindingChange& change) { return nameOf(change.kind) + ' ' + change.finding.id; })
        .join(", ");
}

Findings stuck(qint64 claims)
{
    return {{.id = "stuck-claims", .size = claims, .check = "claims"}};
}

TEST(FindingChanges, OnlyWhatAppearsGrowsMarkedlyOrClearsIsNews)
{
    FindingTracker tracker;
    const QList<std::pair<Result<Findings>, QString>> rounds{{Findings{{.id = "size", .severity = Severity::Note}}, ""},
                                                             {stuck(1), "new stuck-claims"},
                                                             {stuck(3), ""},
                                                             {stuck(6), "grown stuck-claims"},
                                                             {stuck(11), ""},
                                                             {stuck(800), "grown stuck-claims"},
                                                             {fail("It is down."), "new unreadable"},
                                                             {fail("It is starting."), ""},
                                                             {stuck(4), "cleared unreadable"},
                                                             {stuck(400), "grown stuck-claims"},
                                                             {Findings{{.check = "claims"}}, "new not-checked"},
                                                             {stuck(400), "cleared not-checked"},
                                                             {Findings(), "cleared stuck-claims"},
                                                             {Findings(), ""}};
    for (const auto& [place, round] : std::views::enumerate(rounds))
        EXPECT_EQ(headlines(tracker.note(round.first)), round.second) << place;
}

TEST(ChatMessages, NothingInThemPingsOrLinks)
{
    const QString text = "<!channel> <@U1> @here [x](https://evil.example) &amp; ann@example.com \x1b[2J";
    const QJsonDocument message =
        QJsonDocument::fromJson(chatMessage(text, {{.finding = {.message = text, .evidence = {text}}}}));
    EXPECT_THAT(message["text"].toString(), testing::AllOf(Mentions("&lt;!channel&gt;"), Mentions("&amp;amp;")));
    for (const char* active : {"<", ">", "@here", "://", "](", "\x1b", "ann@example.com"})
        EXPECT_THAT(message["text"].toString(), testing::Not(Mentions(active)));
    EXPECT_EQ(message["mrkdwn"], false);
}

TEST(Watch, RefusesWhatItCannotDoBeforeItStarts)
{
    EXPECT_THAT(runProgram({"watch"}).err, Mentions("name at least one"));
    EXPECT_EQ(runProgram({"watch", "a.sqlite", "--every", "soon"}).status, 2);
    const Ran plain = runProgram({"watch", "a.sqlite", "--notify", "http://chat.invalid/hooks/T0KEN"});
    EXPECT_EQ(plain.status, 2);
    EXPECT_THAT(plain.err, testing::Not(Mentions("T0KEN")));
}

/// Ten ledgers, the alerts that are due for each, and a webhook that fails now and then.
class WatchedLedgers : public testing::Test {
protected:
    void SetUp() override
    {
        for (int index = 0; index < 10; ++index) {
            const Database& db =
                databases.emplace_back(std::array{Engine::Postgres, Engine::Mysql, Engine::Sqlite}.at(index % 3));
            db.createLedger();
            db.addStuck(2000);
            db.run("UPDATE ledger SET status = 'done'");
            files << writeScratchFile(nameAt(index) + ".toml",
                                      "format = 1\naddress = '" + db.address.text().toUtf8() + '\'');
        }
    }

    static QString nameAt(qsizetype index) { return "ledger-" + QString::number(index); }

    void moveOn(qsizetype index)
    {
        const size_t stage = stages.at(index)++ % 3;
        databases[index].run(
            QString("UPDATE ledger SET status = CASE WHEN id <= %1 THEN 'pending' ELSE 'done' END WHERE id <= 50")
                .arg(std::array{2, 40, 0}.at(stage)));
        due[nameAt(index)] << std::array{"NEW stuck-claims", "GROWN stuck-claims", "CLEARED stuck-claims"}.at(stage);
    }

    void restart(Engine engine)
    {
        const auto expect = [&](const QString& alert) {
            for (const auto& [index, db] : std::views::enumerate(databases)) {
                if (db.engine() == engine)
                    due[nameAt(index)] << alert;
            }
            settle();
        };
        sharedServer(engine).crash();
        for (const Database& db : databases)
            db.connection->close();
        expect("NEW unreadable");
        sharedServer(engine).start();
        expect("CLEARED unreadable");
    }

    QMap<QString, QStringList> posted()
    {
        const std::scoped_lock lock(mutex);
        return accepted;
    }

    void settle()
    {
        const auto count = [](const QMap<QString, QStringList>& alerts) {
            return std::ranges::distance(alerts | std::views::join);
        };
        waitUntil([&] { return count(posted()) >= count(due); }, "the alerts");
        ASSERT_EQ(posted(), due);
    }

    std::deque<Database> databases;
    QStringList files;
    std::array<size_t, 10> stages{};
    QMap<QString, QStringList> due;
    std::mutex mutex;
    QMap<QString, QStringList> accepted;
    int posts = 0;
    HttpWorker chat{[this](const HttpWorker::Request& request) -> QByteArray {
        if (++posts % 13 < 2)
            return posts % 13 == 0 ? "" : "500 Sorry";
        static const QRegularExpression headline(R"(^[A-Z]+ [a-z-]+)", QRegularExpression::MultilineOption);
        const QString text = QJsonDocument::fromJson(request.body)["text"].toString();
        const std::scoped_lock lock(mutex);
        accepted[text.section('\n', 0, 0)]
            << textsOf(headline.globalMatch(text), [](const auto& match) { return match.captured(); }).join(", ");
        return "200 OK";
    }};
};

// ./dev soak-watch runs it for an hour.
TEST_F(WatchedLedgers, NoAlertIsMissedOrRepeatedAndMemoryStaysFlat)
{
    const Duration length = parseDuration(qEnvironmentVariable("LEDGERDESK_WATCH_FOR")).value_or(0s);
    const std::chrono::seconds every = length > 0s ? 5s : 1s;
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): so that a failure repeats
    moveOn(0);
    BackgroundProgram watch(QStringList{"watch", "--every", durationText(every), "--notify", chat.url()} + files);
    settle();

    QList<qint64> kilobytes;
    const QDeadlineTimer end(length);
    for (int step = 1; (step <= 4 || !end.hasExpired()) && !HasFailure(); ++step) {
        for (qsizetype index = 0; index < files.size(); ++index) {
            if (random() % 3 == 0 || index == 0)
                moveOn(index);
        }
        settle();
        if (step % 40 == 2 || step % 40 == 22)
            restart(step % 40 == 2 ? Engine::Postgres : Engine::Mysql);
        kilobytes << watch.residentKilobytes();
    }
    std::this_thread::sleep_for(every * 2);
    EXPECT_EQ(watch.end(SIGTERM), 0);
    EXPECT_EQ(posted(), due);
    EXPECT_THAT(watch.err(), testing::AllOf(Mentions("tried again"), testing::Not(Mentions("/hook"))));
    EXPECT_EQ(watch.out().count("  ledger-"), std::ranges::distance(due | std::views::join));
    if (length == 0s)
        return;

    const qsizetype quarter = kilobytes.size() / 4;
    const QList<qint64> peaks = listOf(
        std::array{0, 1, 2, 3}, [&](int part) { return std::ranges::max(kilobytes.mid(quarter * part, quarter)); });
    std::cout << watch.out().count("  ledger-") << " alerts, " << watch.out().count("NEW unreadable")
              << " of them after a crash. Most kB in each quarter: " << testing::PrintToString(peaks) << '\n';
    EXPECT_LT(peaks[3], peaks[1] * 11 / 10);
}

TEST(Metrics, PassPromtoolAndKeepTheirLabelsBounded)
{
    const Database db(Engine::Postgres);
    db.createLedger();
    QList<TestRun> runs{{"odd", "pending", 9h, "say \"hi\"\\\n"}, {"also", "pending", 3h, "say \"hi\"\\\n"}};
    for (int index = 0; index < 300; ++index)
        runs << TestRun{'k' + QString::number(index), index % 2 == 0 ? "pending" : "done", 3h,
                        "flow-" + QString::number(index)};
    db.add(runs);
    const Address role = db.addRole("SELECT");
    const QString url = role.text().replace("@", ':' + QUrl::toPercentEncoding(role.password) + '@');

    const Ran ran =
        runProgram({"metrics", url, scratchPath("missing.sqlite"), writeScratchFile("broken.toml", "what")});
    EXPECT_EQ(ran.status, 0);
    const QString own = "{ledger=\"" + role.text() + '"';
    for (const QString& line :
         QStringList{"ledgerdesk_up" + own + "} 1", "missing.sqlite\"} 0", "ledgerdesk_up{ledger=\"broken\"} 0",
                     "ledgerdesk_runs" + own + ",state=\"done\"} 150", R"(workflow="say \"hi\"\\\\n"} 2)",
                     "ledgerdesk_oldest_stuck_claim_seconds" + own + "} 324"})
        EXPECT_THAT(ran.out, Mentions(line));
    EXPECT_THAT(ran.out + ran.err, testing::Not(Mentions("w%40rd")));

    const QStringList lines = ran.out.split('\n').filter("ledgerdesk_stuck_claims{");
    EXPECT_EQ(lines.size(), 51);
    EXPECT_EQ(std::ranges::fold_left(listOf(lines, [](const QString& line) { return line.section(' ', -1).toInt(); }),
                                     0, std::plus()),
              152);
    EXPECT_EQ(outputOf("sh", {"-c", R"("$LEDGERDESK_PROMTOOL" check metrics <"$0")",
                              writeScratchFile("metrics.prom", ran.out.toUtf8())}),
              "");
}

} // namespace
} // namespace ledgerdesk
