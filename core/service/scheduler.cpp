#include "core/service/scheduler.h"

#include "core/base/lists.h"

#include <QCoreApplication>
#include <QScopedValueRollback>
#include <QThread>
#include <QThreadPool>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <ranges>
#include <sys/resource.h>
#include <unistd.h>

namespace ledgerdesk {

namespace {

using Clock = std::chrono::steady_clock;

/// The threads that have not ended yet. Only the main thread touches it.
QList<QThread*>& allThreads()
{
    static QList<QThread*> running;
    return running;
}

/// A repair's last batch must be allowed to finish, and no connection may outlive the application.
void waitForThreads()
{
    for (QThread* thread : std::exchange(allThreads(), {})) {
        thread->wait();
        delete thread;
    }
}

} // namespace

struct Scheduler::Task {
    std::function<bool(Job&)> work;
    const JobQueue* queue = nullptr; ///< Only compared.
    Priority priority = Priority::Request;
    std::stop_source stop;
    std::atomic<bool> dropped = false;
    // Only for the main thread.
    QPointer<QObject> receiver;
    std::optional<Clock::time_point> finished;
    Duration took{}; ///< Nothing if it failed, which is tried again soon.
};

struct Scheduler::Shared {
    std::optional<Ledger> ledger;
    std::mutex mutex;
    std::condition_variable wake;
    QList<std::shared_ptr<Task>> waiting;
    std::array<std::shared_ptr<Task>, threads> running;
    bool closed = false;
    // Only for the main thread.
    bool started = false;
    int slowdown = 1;
    QHash<const JobQueue*, Clock::time_point> repeating; ///< When each last asked whether it is due.

    class Worker : public Job {
    public:
        explicit Worker(const Shared& shared) : m_shared(shared) {}

        void run(const std::shared_ptr<Task>& task)
        {
            m_task = task;
            const Clock::time_point start = Clock::now();
            const bool succeeded = !task->dropped && task->work(*this);
            task->work = nullptr;
            const Duration took = succeeded ? std::chrono::floor<Duration>(Clock::now() - start) : Duration();
            QMetaObject::invokeMethod(
                qApp,
                [task, took] {
                    task->finished = Clock::now();
                    task->took = took;
                },
                Qt::QueuedConnection);
        }

        LedgerService& ledger() override { return on(*m_shared.ledger); }

        LedgerService& on(const Ledger& table) override
        {
            std::optional<LedgerService>& kept =
                m_shared.ledger && table.definition == m_shared.ledger->definition ? m_own : m_other;
            if (!kept || kept->ledger().definition != table.definition)
                kept.emplace(table);
            kept->begin(table.thresholds, stop());
            return *kept;
        }

        std::stop_token stop() const override { return m_task->stop.get_token(); }

        void post(std::function<void()> function) const override
        {
            QMetaObject::invokeMethod(
                qApp,
                [task = m_task, function = std::move(function)] {
                    if (!task->dropped && task->receiver)
                        function();
                },
                Qt::QueuedConnection);
        }

    private:
        const Shared& m_shared;
        std::shared_ptr<Task> m_task;
        std::optional<LedgerService> m_own;
        std::optional<LedgerService> m_other;
    };

    /// The place among `waiting` of the task to start next, or -1.
    qsizetype next() const
    {
        QSet<const JobQueue*> busy;
        int inBackground = 0;
        for (const std::shared_ptr<Task>& task : running) {
            busy << (task ? task->queue : nullptr);
            inBackground += task && task->priority == Priority::Background ? 1 : 0;
        }
        qsizetype found = -1;
        for (const auto& [place, task] : std::views::enumerate(waiting)) {
            if (busy.contains(task->queue))
                continue;
            if (task->priority == Priority::Request || task->dropped)
                return place;
            if (found < 0 && inBackground < mostInBackground)
                found = place;
            busy << task->queue;
        }
        return found;
    }

    void work(int index)
    {
        // SQLite works on these threads, and the window comes first. On Linux this is for the calling thread alone.
        setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 10);
        Worker worker(*this);
        for (std::unique_lock lock(mutex);; wake.notify_all()) {
            // The first idle thread takes it, so that no more of them connect than are needed.
            wake.wait(lock, [&] {
                return closed || (std::ranges::find(running, nullptr) - running.begin() == index && next() >= 0);
            });
            if (closed)
                return;
            const std::shared_ptr<Task> task = running.at(index) = waiting.takeAt(next());
            wake.notify_all();
            lock.unlock();
            worker.run(task);
            lock.lock();
            running.at(index).reset();
        }
    }
};

Scheduler::Scheduler(std::optional<Ledger> ledger) : m_shared(std::make_shared<Shared>(std::move(ledger))) {}

Scheduler::~Scheduler()
{
    const std::scoped_lock lock(m_shared->mutex);
    m_shared->closed = true;
    m_shared->wake.notify_all();
}

void Scheduler::setSlowdown(int slowdown)
{
    m_shared->slowdown = slowdown;
}

int Scheduler::slowdown() const
{
    return m_shared->slowdown;
}

JobQueue::JobQueue() : m_own(std::make_unique<Scheduler>()), m_shared(m_own->m_shared) {}

JobQueue::JobQueue(Scheduler& scheduler, Priority priority, Duration shortestRest)
    : m_shared(scheduler.m_shared), m_priority(priority), m_shortestRest(shortestRest)
{
}

JobQueue::~JobQueue()
{
    drop();
}

void JobQueue::add(QObject* receiver, std::function<bool(Job&)> work)
{
    if (!isBusy()) {
        m_tasks.clear();
        m_forgiven = false;
    }
    m_tasks << std::make_shared<Scheduler::Task>(std::move(work), this, m_priority);
    m_tasks.last()->receiver = receiver;
    {
        const std::scoped_lock lock(m_shared->mutex);
        m_shared->waiting << m_tasks.last();
        m_shared->wake.notify_all();
    }
    if (std::exchange(m_shared->started, true))
        return;
    [[maybe_unused]] static const bool registered = (qAddPostRoutine(waitForThreads), true);
    for (int index = 0; index < (m_own ? 1 : Scheduler::threads); ++index) {
        QThread* thread = QThread::create([shared = m_shared, index] { shared->work(index); });
        allThreads() << thread;
        QObject::connect(thread, &QThread::finished, thread, [thread] {
            allThreads().removeOne(thread);
            thread->deleteLater();
        });
        thread->start();
    }
}

bool JobQueue::repeat(const std::function<void()>& again)
{
    const Clock::time_point now = Clock::now();
    m_shared->repeating[this] = now;
    m_shared->repeating.removeIf([&](const auto& queue) { return now - queue.value() > 10s; });
    if (m_shared->slowdown == 0 || isBusy())
        return false;
    // The queues that repeat share the budget equally.
    const Duration took =
        m_forgiven ? Duration()
                   : std::ranges::fold_left(listOf(m_tasks, &Scheduler::Task::took), Duration(), std::plus());
    const auto rest =
        std::max(m_shortestRest, std::chrono::floor<Duration>(took * m_shared->repeating.size() / Scheduler::share));
    if (!m_tasks.isEmpty() && now - *m_tasks.last()->finished < rest * m_shared->slowdown)
        return false;
    const QScopedValueRollback inBackground(m_priority, Priority::Background);
    again();
    return true;
}

void JobQueue::forgiveTime()
{
    m_forgiven = true;
}

void JobQueue::cancel()
{
    for (const std::shared_ptr<Scheduler::Task>& task : std::as_const(m_tasks)) {
        // Asking a server to stop opens a socket, which the main thread must not wait for.
        if (!task->finished)
            QThreadPool::globalInstance()->start([stop = task->stop]() mutable { stop.request_stop(); });
    }
}

void JobQueue::drop()
{
    for (const std::shared_ptr<Scheduler::Task>& task : std::as_const(m_tasks))
        task->dropped = true;
    cancel();
    m_tasks.clear();
}

bool JobQueue::isBusy() const
{
    return std::ranges::any_of(m_tasks, [](const std::shared_ptr<Scheduler::Task>& task) { return !task->finished; });
}

} // namespace ledgerdesk
