#include "core/service/scheduler.h"
#include "tests/support/expect.h"

#include <QTest>
#include <QThread>

#include <atomic>
#include <list>

namespace ledgerdesk {
namespace {

/// Jobs that say when they start, and end only when they are let go.
class Schedulers : public testing::Test {
protected:
    void TearDown() override { letGo(); }

    void hold(JobQueue& queue, const QString& name)
    {
        queue.enqueue(
            &receiver,
            [this, name, gate = m_gate](Job& job) {
                job.post([this, name] { started << name; });
                gate->wait(false);
                return 0;
            },
            [this, name](int) { ended << name; });
    }

    void letGo()
    {
        *m_gate = true;
        m_gate->notify_all();
    }

    static bool soon(const std::function<bool()>& condition) { return QTest::qWaitFor(condition, 60'000); }

    Scheduler scheduler;
    QObject receiver;
    QStringList started;
    QStringList ended;

private:
    std::shared_ptr<std::atomic<bool>> m_gate = std::make_shared<std::atomic<bool>>(false);
};

TEST_F(Schedulers, ARequestDoesNotWaitForAnyAmountOfBackgroundWork)
{
    std::list<JobQueue> background;
    for (int count = 0; count < 20; ++count)
        hold(background.emplace_back(scheduler, Priority::Background), "background");
    ASSERT_TRUE(soon([&] { return started.size() >= Scheduler::mostInBackground; }));
    JobQueue request(scheduler);
    hold(request, "request");
    ASSERT_TRUE(soon([&] { return started.contains("request"); }));
    EXPECT_EQ(started.count("background"), Scheduler::mostInBackground);
    letGo();
    EXPECT_TRUE(soon([&] { return ended.size() == 21; }));
}

TEST_F(Schedulers, NoMoreJobsRunAtOnceThanThereAreThreads)
{
    std::list<JobQueue> queues;
    QSet<QThread*> threads;
    for (int count = 0; count < 20; ++count) {
        hold(queues.emplace_back(scheduler), "held");
        queues.back().enqueue(
            &receiver, [](Job&) { return QThread::currentThread(); },
            [&](QThread* thread) {
                threads << thread;
                ended << "noted";
            });
    }
    ASSERT_TRUE(soon([&] { return started.size() >= Scheduler::threads; }));
    EXPECT_EQ(started.size(), Scheduler::threads);
    letGo();
    ASSERT_TRUE(soon([&] { return ended.size() == 40; }));
    EXPECT_LE(threads.size(), Scheduler::threads);
}

TEST_F(Schedulers, AQueuesJobsRunInOrderAndNothingIsHeardOfThoseThatWereDropped)
{
    JobQueue queue(scheduler);
    hold(queue, "dropped while it ran");
    hold(queue, "dropped while it waited");
    ASSERT_TRUE(soon([&] { return !started.isEmpty(); }));
    queue.drop();
    hold(queue, "first");
    hold(queue, "second");
    letGo();
    ASSERT_TRUE(soon([&] { return !queue.isBusy(); }));
    EXPECT_THAT(started, testing::ElementsAre("dropped while it ran", "first", "second"));
    EXPECT_THAT(ended, testing::ElementsAre("first", "second"));
}

TEST_F(Schedulers, WorkIsRepeatedOnlyAfterItsRestAndNeverWhilePaused)
{
    letGo();
    JobQueue queue(scheduler, Priority::Request, 1h);
    const auto again = [&] { hold(queue, "again"); };
    scheduler.setSlowdown(0);
    EXPECT_FALSE(queue.repeat(again));
    scheduler.setSlowdown(1);
    EXPECT_TRUE(queue.repeat(again));
    ASSERT_TRUE(soon([&] { return !queue.isBusy(); }));
    EXPECT_FALSE(queue.repeat(again));
    EXPECT_EQ(ended.size(), 1);
}

} // namespace
} // namespace ledgerdesk
