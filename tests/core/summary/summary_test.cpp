#include "core/base/names.h"
#include "core/base/text.h"
#include "core/service/counting.h"
#include "core/service/ledger_service.h"
#include "core/service/opening.h"
#include "core/summary/pager.h"
#include "core/summary/summary_counter.h"
#include "tests/support/database.h"

#include <QRandomGenerator>
#include <QThread>
#include <QTimeZone>

#include <map>

namespace ledgerdesk {
namespace {

/// Compares a summary and its pages with what plain SQL says of the same rows.
class Summaries : public OnEachEngine {
protected:
    struct Plain {
        QString key;
        QString workflow;
        QString status;
        qint64 duplicates;
        std::optional<Instant> created;
    };

    void SetUp() override
    {
        db.run("CREATE TABLE ledger (id bigint NOT NULL PRIMARY KEY, idempotency_key {key} UNIQUE, workflow {key}, "
               "status {key}, duplicate_count integer, created_at bigint)");
    }

    int below(int bound) { return random.bounded(bound); }

    /// Ids and times rise together, but not in step; a few rows are far out of place, or have no time.
    void insert(const QList<qint64>& ids, int workflows)
    {
        db.run("INSERT INTO ledger VALUES " +
               textsOf(ids, [&](qint64 id) {
                   const Instant time =
                       start + 20min * (below(30) == 0 ? below(500) : std::min<qint64>(id, 500)) + 1s * below(3000);
                   const QString status = QStringList{"pending", "pending", "failed", "odd"}.value(below(12), "done");
                   return QString("(%1, 'k%1', 'w%2', '%3', %4, %5)")
                       .arg(id)
                       .arg(below(workflows))
                       .arg(status)
                       .arg(below(3))
                       .arg(below(40) == 0 ? "NULL" : QString::number(millis(time)));
               }).join(", "));
    }

    QList<Plain> plainRows(const Filter& filter) const
    {
        QStringList where;
        if (filter.workflow)
            where << "workflow = " + db.text(*filter.workflow);
        if (filter.since)
            where << QString("created_at >= %1 AND created_at < %2")
                         .arg(millis(*filter.since))
                         .arg(millis(*filter.until));
        if (filter.stuck)
            where << "status = 'pending' AND created_at IS NOT NULL";
        if (!filter.states.isEmpty())
            where << "status = " + db.text(nameOf(filter.states.first()));
        QList<Plain> found;
        for (const Row& row :
             db.rows("SELECT idempotency_key, workflow, status, duplicate_count, created_at FROM ledger WHERE " +
                     allOf(where) + " ORDER BY coalesce(created_at, 0) DESC, id DESC"))
            found << Plain{row[0].text, row[1].text, row[2].text, row[3].integer(),
                           row[4].isNull() ? std::nullopt : std::optional(instantAt(row[4].integer()))};
        return found;
    }

    Filter anyFilter(const Summary& summary)
    {
        Filter filter{.stuck = below(5) == 0};
        if (below(2) == 0)
            filter.states = {static_cast<State>(below(3))};
        if (below(2) == 0) {
            filter.since = start + 1h * below(100);
            filter.until = *filter.since + 1h * (1 + below(100));
        }
        if (below(2) == 0 && summary.answers({.workflow = "w1"}))
            filter.workflow = "w1";
        return filter;
    }

    void compare(Store& store, const Summary& summary, const Filter& filter)
    {
        using Day = std::array<qint64, 4>;
        const QTimeZone kathmandu("Asia/Kathmandu");
        const QList<Plain> rows = plainRows(filter);
        std::map<qint64, Day> days;
        Day total{};
        for (const Plain& row : rows) {
            const auto count = [&](Day& day) {
                day = {day[0] + 1, day[1] + (row.status == "failed"), day[2] + (row.status == "pending" && row.created),
                       day[3] + row.duplicates};
            };
            count(total);
            if (row.created)
                count(days[QDateTime::fromMSecsSinceEpoch(millis(*row.created), kathmandu)
                               .date()
                               .startOfDay(kathmandu)
                               .toMSecsSinceEpoch()]);
        }
        const auto dayOf = [](const Counts& counts) {
            return Day{counts.runs, counts.of(State::Failed), counts.stuck, *counts.duplicates};
        };
        const Figures figures = figuresOf(summary, filter, zone, BucketUnit::Day);
        std::map<qint64, Day> charted;
        for (const Bucket& bucket : figures.buckets)
            charted[millis(bucket.start)] = dayOf(bucket.counts);
        EXPECT_EQ(dayOf(figures.total), total);
        EXPECT_EQ(charted, days);

        Runs paged;
        for (PageQuery query{.filter = filter, .limit = 25 + below(40)}; paged.size() <= rows.size();
             query.after = paged.last().position) {
            const Runs page = must(readPage(store, summary, query));
            paged << page;
            if (page.size() < query.limit)
                break;
        }
        EXPECT_EQ(keysOf(paged), textsOf(rows, [](const Plain& row) { return row.key; }));
    }

    /// Takes away the table's integer key, and so the ranges that it is read in.
    void dropRangeColumn(bool indexedByTime) const
    {
        db.run("DROP TABLE ledger;\nCREATE TABLE ledger (id bigint, idempotency_key {key} NOT NULL PRIMARY KEY, "
               "workflow {key}, "
               "status {key}, duplicate_count integer, created_at bigint)" +
               db.pick(" WITHOUT ROWID", "", ""));
        if (indexedByTime)
            db.run("CREATE INDEX by_time ON ledger (created_at)");
    }

    void followChanges(int workflows, const CountSizes& sizes)
    {
        QList<qint64> ids(400);
        std::iota(ids.begin(), ids.end(), 1);
        QList<qint64> late;
        ids.removeIf([&](qint64 id) { return id % 17 == 0 && (late << id, true); });
        insert(ids, workflows);
        const auto store = db.open();
        SummaryCounter counter({}, grainFor(zone, {}), sizes);
        must(counter.countAll(*store));
        ASSERT_GT(counter.summary().slices.size(), 3);

        const bool followsEveryClaim = sizes.mostClaims > 1000;
        for (qint64 round = 0, next = 401; round < 6 && !HasFailure(); ++round) {
            // What a refresh alone must find: new rows, and what became of pending ones.
            ids.resize(1 + below(60));
            std::iota(ids.begin(), ids.end(), next);
            next += ids.size();
            insert(ids, workflows);
            if (followsEveryClaim)
                db.run(QString("UPDATE ledger SET status = 'done' WHERE status = 'pending' AND id % 9 = %1;\nDELETE "
                               "FROM ledger WHERE status = 'pending' AND id % 13 = %1")
                           .arg(round));
            must(counter.refresh(*store));
            for (int i = 0; i < 3; ++i)
                compare(*store, counter.summary(), i == 0 ? Filter() : anyFilter(counter.summary()));

            // What takes a recount: rows committed out of id order, deletes and late duplicates.
            insert({late.takeAt(below(static_cast<int>(late.size())))}, workflows);
            db.run(QString("DELETE FROM ledger WHERE id % 41 = %1;\nUPDATE ledger SET duplicate_count = "
                           "duplicate_count + 1, status = 'failed' WHERE id % 29 = %1")
                       .arg(round));
            QThread::msleep(5);
            for (qsizetype i = 0; i < counter.summary().slices.size(); ++i)
                must(counter.recountOldest(*store));
            compare(*store, counter.summary(), anyFilter(counter.summary()));
        }
        qint64 inWorkflows = 0;
        for (const WorkflowCounts& workflow : workflowsOf(counter.summary(), {})) {
            EXPECT_EQ(workflow.counts.runs, db.count("ledger WHERE workflow = " + db.text(workflow.name)));
            inWorkflows += workflow.counts.runs;
        }
        EXPECT_EQ(inWorkflows, db.count("ledger"));
    }

    QRandomGenerator random{static_cast<quint32>(7 + GTEST_FLAG_GET(random_seed))};
    const Zone zone = must(Zone::named("Asia/Kathmandu"));
    const Instant start = std::chrono::floor<std::chrono::hours>(localNow()) - 24h * 10;
};
INSTANTIATE_ON_EACH_ENGINE(Summaries);

TEST_P(Summaries, EqualPlainSqlWhileTheLedgerChanges)
{
    followChanges(3, {.sliceRows = 70, .tailRows = 15});
}

TEST_P(Summaries, EqualPlainSqlPastTheCapsOnWorkflowsAndClaims)
{
    followChanges(60, {.sliceRows = 70, .tailRows = 15, .mostTallies = 100, .mostClaims = 10});
}

TEST_P(Summaries, ACountThatFailsLeavesNoGap)
{
    db.run("DROP TABLE ledger;\nCREATE TABLE ledger (idempotency_key {key} NOT NULL PRIMARY KEY, status {key}, "
           "created_at bigint)" +
           db.pick(" WITHOUT ROWID", "", "") + ";\nCREATE INDEX by_time ON ledger (created_at)");
    // The newest part begins on a whole grain, so with one of a second it has moved on by the next count.
    QStringList rows;
    for (int second = 0; second < 900; ++second)
        rows << QString("('k%1', 'done', %2)").arg(second).arg(millis(localNow() - second * 1s));
    db.run("INSERT INTO ledger VALUES " + rows.join(", "));
    const auto store = db.open();
    SummaryCounter counter({}, 1s);
    must(counter.countAll(*store));
    QThread::msleep(2100);
    db.run("ALTER TABLE ledger RENAME COLUMN status TO hidden");
    EXPECT_FALSE(counter.countAll(*store));
    db.run("ALTER TABLE ledger RENAME COLUMN hidden TO status");
    must(counter.refresh(*store));
    EXPECT_EQ(figuresOf(counter.summary(), {}, {}).total.runs, rows.size());
}

TEST_P(Summaries, WithNoIntegerIdFollowClaimsAndNewRuns)
{
    for (const bool indexed : {false, true}) {
        dropRangeColumn(indexed);
        QList<qint64> ids(200);
        std::iota(ids.begin(), ids.end(), 1);
        insert(ids, 3);
        const auto store = db.open();
        SummaryCounter counter({}, grainFor(zone, {}), {.sliceRows = 70});
        must(counter.countAll(*store));
        const auto counted = [&] { return figuresOf(counter.summary(), {}, zone).total; };

        db.run("UPDATE ledger SET status = 'done' WHERE status = 'pending' AND id % 3 = 0;\nDELETE FROM ledger WHERE "
               "status = 'pending' AND id % 3 = 1");
        db.run(QString("INSERT INTO ledger VALUES (0, 'new', 'w1', 'done', 0, %1)").arg(millis(localNow())));
        for (int round = 0; round < 2; ++round) {
            must(counter.refresh(*store));
            EXPECT_EQ(counted().of(State::Pending), db.count("ledger WHERE status = 'pending'"));
            EXPECT_EQ(counted().runs, db.count("ledger"));
        }

        db.run("DELETE FROM ledger WHERE id % 7 = 3");
        must(counter.recountOldest(*store));
        EXPECT_EQ(counted().runs, db.count("ledger"));
        EXPECT_EQ(counted().of(State::Failed), db.count("ledger WHERE status = 'failed'"));
    }
}

TEST_P(Summaries, ARareWordBeyondTheSampleStillDecidesWhatPendingMeans)
{
    db.run("DROP TABLE ledger");
    db.createLedger();
    db.add({{"rare", "processing"}});
    db.addStuck(20'001);
    const Ledger sampled = must(openLedger(db.definition()));
    EXPECT_THAT(errorOf(LedgerService(sampled).plan(RepairMatching{Action::Release, {.keys = {"k1"}}})),
                Mentions("state words"));
    const Counts counts = figuresOf(must(countLedger(sampled, {}, {})).summary, {}, {}).total;
    EXPECT_EQ(counts.stuck, 1);
    EXPECT_EQ(counts.of(State::Queued), 20'001);
}

} // namespace
} // namespace ledgerdesk
