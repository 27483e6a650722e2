#include "core/session/lane.h"

#include <QCoreApplication>
#include <QThread>
#include <QThreadPool>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <sys/resource.h>
#include <unistd.h>

namespace ledgerdesk {

namespace {

/// The threads that have not ended yet. Only the main thread touches it.
QList<QThread*>& threads()
{
    static QList<QThread*> running;
    return running;
}

/// A repair's last batch must be allowed to finish, and no connection may outlive the application.
void waitForThreads()
{
    for (QThread* thread : std::exchange(threads(), {})) {
        thread->wait();
        delete thread;
    }
}

} // namespace

struct Lane::Task {
    std::function<void(Job&)> work;
    std::stop_source stop;
    std::atomic<bool> dropped = false;
    // Only for the main thread.
    QPointer<QObject> receiver;
    bool finished = false;
};

struct Lane::Shared {
    std::optional<Ledger> ledger;
    std::mutex mutex;
    std::condition_variable wake;
    std::deque<std::shared_ptr<Task>> waiting;
    bool closed = false;
    bool started = false;

    class RunningJob : public Job {
    public:
        RunningJob(const Shared& shared, std::unique_ptr<Store>& store, std::shared_ptr<Task> task)
            : m_shared(shared), m_store(store), m_task(std::move(task))
        {
        }

        Store& store() override
        {
            if (!m_store)
                m_store = makeStore(*m_shared.ledger);
            m_store->setStop(stop());
            return *m_store;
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
        std::unique_ptr<Store>& m_store;
        std::shared_ptr<Task> m_task;
    };

    std::shared_ptr<Task> next()
    {
        std::unique_lock lock(mutex);
        wake.wait(lock, [&] { return closed || !waiting.empty(); });
        if (closed)
            return nullptr;
        std::shared_ptr<Task> task = std::move(waiting.front());
        waiting.pop_front();
        return task;
    }

    void run()
    {
        // SQLite works on these threads, and the window comes first. On Linux this is for the calling thread alone.
        setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 10);
        std::unique_ptr<Store> store;
        while (const std::shared_ptr<Task> task = next()) {
            RunningJob job(*this, store, task);
            if (!task->dropped)
                task->work(job);
            task->work = nullptr;
            QMetaObject::invokeMethod(qApp, [task] { task->finished = true; }, Qt::QueuedConnection);
        }
    }
};

Lane::Lane(std::optional<Ledger> ledger) : m_shared(std::make_shared<Shared>())
{
    m_shared->ledger = std::move(ledger);
}

Lane::~Lane()
{
    drop();
    const std::scoped_lock lock(m_shared->mutex);
    m_shared->closed = true;
    m_shared->wake.notify_one();
}

void Lane::add(QObject* receiver, std::function<void(Job&)> work)
{
    const auto task = std::make_shared<Task>();
    task->work = std::move(work);
    task->receiver = receiver;
    m_tasks.removeIf([](const std::shared_ptr<Task>& old) { return old->finished; });
    m_tasks << task;
    {
        const std::scoped_lock lock(m_shared->mutex);
        m_shared->waiting.push_back(task);
        m_shared->wake.notify_one();
    }
    if (std::exchange(m_shared->started, true))
        return;
    [[maybe_unused]] static const bool registered = (qAddPostRoutine(waitForThreads), true);
    QThread* thread = QThread::create([shared = m_shared] { shared->run(); });
    threads() << thread;
    QObject::connect(thread, &QThread::finished, thread, [thread] {
        threads().removeOne(thread);
        thread->deleteLater();
    });
    thread->start();
}

void Lane::cancel()
{
    for (const std::shared_ptr<Task>& task : std::as_const(m_tasks)) {
        // Asking a server to stop opens a socket, which the main thread must not wait for.
        if (!task->finished)
            QThreadPool::globalInstance()->start([stop = task->stop]() mutable { stop.request_stop(); });
    }
}

void Lane::drop()
{
    for (const std::shared_ptr<Task>& task : std::as_const(m_tasks))
        task->dropped = true;
    cancel();
    m_tasks.clear();
}

bool Lane::isBusy() const
{
    return std::ranges::any_of(m_tasks, [](const std::shared_ptr<Task>& task) { return !task->finished; });
}

} // namespace ledgerdesk
