#include "core/repair/apply.h"
#include "core/repair/operations.h"
#include "core/repair/plan_runs.h"
#include "core/store/read_in_parts.h"
#include "tests/support/database.h"

#include <QRandomGenerator>
#include <QUuid>

#include <future>

namespace ledgerdesk {
namespace {

/// Workers claim keys, finish, fail, crash and wake up late, while operators repair whatever is stuck. The database's
/// own triggers witness every change that no worker made: workers count up `stamp` whenever they write, and never
/// delete. A crashed claim is given a time before `longAgo`, in place of waiting a quarter of an hour.
class ModelOfWorkers : public OnEachEngine {
protected:
    struct Findings {
        qint64 repairs = 0;
        qint64 overtaken = 0; ///< Planned runs that a worker or the other operator reached first.
        qint64 liveOrDoneFreed = 0;
        qint64 unaudited = 0;
        qint64 auditedWithoutChange = 0;
        qint64 doneTwice = 0;
    };

    void SetUp() override
    {
        db.run("CREATE TABLE ledger (id {id}, idempotency_key {key} NOT NULL UNIQUE, status {key} NOT NULL, worker_id "
               "{key}, duplicate_count integer DEFAULT 0, "
               "stamp integer DEFAULT 0, claimed_at bigint);\nCREATE TABLE witness (run bigint, worker {key}, was "
               "{key}, claimed_at bigint)");
        const QString record = "INSERT INTO witness VALUES (OLD.id, OLD.worker_id, OLD.status, OLD.claimed_at)";
        db.addTrigger("AFTER DELETE", "1 = 1", record);
        db.addTrigger("AFTER UPDATE", "NEW.stamp = OLD.stamp AND NEW.duplicate_count = OLD.duplicate_count", record);
        db.run(QString("INSERT INTO ledger (idempotency_key, status, claimed_at) VALUES ('first', 'done', %1)")
                   .arg(longAgo));
    }

    /// Returns the keys whose work this worker recorded as done.
    QStringList work(quint32 seed, qint64 deliveries)
    {
        QRandomGenerator random(seed);
        Connection connection(db.address, Access::Write);
        if (GetParam() == Engine::Sqlite)
            must(connection.exec("PRAGMA synchronous = OFF"));
        const QString claim = db.spell("INSERT {ignore} INTO ledger (idempotency_key, status, worker_id, claimed_at) "
                                       "VALUES ('%1', 'pending', '%2', %3) {or_nothing}");
        // A statement that loses a wait for a lock is one more way for a worker to die.
        const auto wins = [&](const QString& sql) { return connection.exec(sql).value_or(0) == 1; };
        const auto write = [&](const QString& key, const QString& settings, const QString& guard) {
            return wins(QString("UPDATE ledger SET stamp = stamp + 1, %2 WHERE idempotency_key = '%1' AND %3")
                            .arg(key, settings, guard));
        };
        QList<std::pair<QString, QString>> held;
        QStringList done;
        for (qint64 number = 0; (number = m_delivered++) < deliveries;) {
            const QString key = 'k' + QString::number(number / 3 + random.bounded(60));
            const QString token = 'w' + QString::number(number);
            const QString now = QString::number(millis(localNow()));
            const bool takesOver = random.bounded(3) == 0;
            if (wins(claim.arg(key, token, now)) ||
                (takesOver &&
                 write(key, QString("status = 'pending', worker_id = '%1', claimed_at = %2").arg(token, now),
                       QString("(status = 'failed' OR (status = 'pending' AND claimed_at <= %1))").arg(longAgo))))
                held.append({key, QString("status = 'pending' AND worker_id = '%1'").arg(token)});
            else
                wins(QString("UPDATE ledger SET duplicate_count = duplicate_count + 1 WHERE idempotency_key = '%1'")
                         .arg(key));
            if (held.size() < 8)
                continue;
            const auto [own, fence] = held.takeAt(random.bounded(8));
            const int sinceThen = random.bounded(10);
            if (sinceThen < 3 && write(own, "status = 'done'", fence))
                done << own;
            else if (sinceThen == 3)
                write(own, "status = 'failed'", fence);
            else if (sinceThen > 3)
                write(own, "claimed_at = " + (sinceThen == 4 ? now : QString::number(longAgo)), fence);
            if (sinceThen > 3 && sinceThen < 8) // Not dead, only slow.
                held.append({own, fence});
        }
        return done;
    }

    Findings operate(quint32 seed, ReleaseBy method, bool guarded, qint64 deliveries)
    {
        QRandomGenerator random(seed);
        const auto store = db.open(method);
        Findings findings;
        for (qint64 seen = 0; (seen = m_delivered) < deliveries;) {
            const Action action = random.bounded(4) == 0 ? Action::MarkFailed : Action::Release;
            const Result<Plan> plan = planRepair(*store, action, Filter{.states = {State::Pending}});
            while (m_delivered < std::min(seen + 40, deliveries)) // The operator reads the preview.
                std::this_thread::sleep_for(1ms);
            if (plan && guarded)
                findings.overtaken += must(applyPlan(*store, *plan, "model")).count(Outcome::Kind::Skipped);
            else if (plan)
                applyWithoutLookingAgain(*store, *plan);
        }
        return findings;
    }

    static void applyWithoutLookingAgain(Store& store, const Plan& plan)
    {
        Batch batch{{QUuid::createUuid().toString(), plan.actions.first(), plan.releaseBy}};
        const Change change = must(must(operationFor(plan.actions.first(), store.ledger()))->change());
        batch.purpose = purposeOf(change);
        for (const Step& step : plan.steps) {
            if (plan.changes(step))
                batch.targets << step.run;
        }
        batch.decide = [&](const LockedRows& held) {
            const QList<CurrentRun>& currentRuns = held.runs;
            QList<Edit> edits;
            for (qsizetype i = 0; i < currentRuns.size(); ++i) {
                if (!currentRuns[i].matches.isEmpty() && !currentRuns[i].locked)
                    edits << Edit{i, change, i};
            }
            return edits;
        };
        batch.verify = [](const Edit&, const std::optional<ledgerdesk::Run>&, Instant) { return Result<>(); };
        (void)store.change(batch);
    }

    Findings play(qint64 deliveries, bool guarded)
    {
        const auto seed = static_cast<quint32>(GTEST_FLAG_GET(random_seed)) * 10;
        std::vector<std::future<QStringList>> workers;
        std::vector<std::future<Findings>> operators;
        for (const ReleaseBy method : {ReleaseBy::Delete, ReleaseBy::Failed})
            operators.push_back(std::async(std::launch::async, [=, this] {
                return operate(seed + static_cast<quint32>(method), method, guarded, deliveries);
            }));
        for (const quint32 number : {2U, 3U, 4U, 5U})
            workers.push_back(std::async(std::launch::async, [=, this] { return work(seed + number, deliveries); }));
        Findings findings;
        QStringList done;
        for (auto& worker : workers)
            done << worker.get();
        for (auto& one : operators)
            findings.overtaken += one.get().overtaken;
        findings.doneTwice = done.removeDuplicates();

        // A worker that died while it waited for a lock leaves a fresh claim, which a long run may see grow stuck in
        // earnest.
        findings.liveOrDoneFreed =
            db.count(QString("witness WHERE was <> 'pending' OR (claimed_at > %1 AND claimed_at > %2)")
                         .arg(longAgo)
                         .arg(millis(localNow() - 15min)));
        QHash<QString, qint64> balance;
        for (const Row& row : db.rows("SELECT run, worker FROM witness"))
            ++balance[row[0].text + row[1].text];
        must(eachAuditEntry(*db.open(), {}, [&](const AuditEntries& entries) {
            for (const AuditEntry& entry : entries)
                --balance[entry.before->value("id").text + entry.before->value("worker_id").text];
            findings.repairs += entries.size();
            return Result<>();
        }));
        for (const qint64 difference : balance)
            (difference > 0 ? findings.unaudited : findings.auditedWithoutChange) += std::abs(difference);
        std::printf("%s, guard %s: %lld deliveries, %lld repairs, %lld overtaken; %lld live or done freed, %lld "
                    "unaudited, %lld audited without change, %lld done twice\n",
                    qPrintable(engineName(GetParam())), guarded ? "in" : "out", deliveries, findings.repairs,
                    findings.overtaken, findings.liveOrDoneFreed, findings.unaudited, findings.auditedWithoutChange,
                    findings.doneTwice);
        return findings;
    }

    const qint64 longAgo = millis(localNow() - 24h);

private:
    std::atomic<qint64> m_delivered = 0;
};
INSTANTIATE_ON_EACH_ENGINE(ModelOfWorkers);

TEST_P(ModelOfWorkers, NoLiveOrDoneClaimIsFreedAndEveryChangeIsAudited)
{
    const Findings findings = play(std::max(qEnvironmentVariableIntValue("LEDGERDESK_DELIVERIES"), 6000), true);
    EXPECT_GT(findings.repairs, 0);
    EXPECT_GT(findings.overtaken, 0);
    EXPECT_EQ(findings.liveOrDoneFreed, 0);
    EXPECT_EQ(findings.unaudited, 0);
    EXPECT_EQ(findings.auditedWithoutChange, 0);
    EXPECT_EQ(findings.doneTwice, 0);
}

TEST_P(ModelOfWorkers, WithTheGuardTakenOutTheModelCatchesIt)
{
    // On a busy machine the parties overlap less, so the play goes on until it has seen a race.
    qint64 freed = 0;
    for (qint64 deliveries = 6000; deliveries <= 24'000 && freed == 0; deliveries += 6000)
        freed = play(deliveries, false).liveOrDoneFreed;
    EXPECT_GT(freed, 0);
}

} // namespace
} // namespace ledgerdesk
