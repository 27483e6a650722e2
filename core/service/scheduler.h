#pragma once

#include "core/service/ledger_service.h"

#include <QPointer>

namespace ledgerdesk {

/// What a job has to work with, on its thread.
class Job {
public:
    virtual ~Job() = default;

    /// For the scheduler's own ledger, on a connection that the thread keeps. It obeys this job's stop.
    virtual LedgerService& ledger() = 0;
    /// The same for that or any other table.
    virtual LedgerService& on(const Ledger& table) = 0;
    virtual std::stop_token stop() const = 0;
    /// Runs `function` on the main thread, unless by then the job has been dropped or its receiver is gone.
    virtual void post(std::function<void()> function) const = 0;
};

/// A request is what the user is waiting for, and goes first. Background jobs never take the last threads.
enum class Priority { Request, Background };

/// Runs all the jobs of one open ledger, within one budget of connections and one of load. Use it and its queues from
/// the main thread; nothing here waits.
class Scheduler {
public:
    static constexpr int threads = 5;
    static constexpr int mostInBackground = 3;
    /// Of the time, for all the work that repeats itself.
    static constexpr double share = 0.06;

    explicit Scheduler(std::optional<Ledger> ledger = {});
    /// Its threads end by themselves once their jobs have.
    ~Scheduler();
    Q_DISABLE_COPY_MOVE(Scheduler)

    /// How many times less often than usual work is repeated; 0 if it is not.
    void setSlowdown(int slowdown);
    int slowdown() const;

private:
    friend class JobQueue;
    struct Task;
    struct Shared;

    std::shared_ptr<Shared> m_shared;
};

/// The jobs of one part of the window, which run one after another.
class JobQueue {
public:
    /// With a scheduler to itself, for work that has no open ledger.
    JobQueue();
    explicit JobQueue(Scheduler& scheduler, Priority priority = Priority::Request, Duration shortestRest = 2s);
    ~JobQueue();
    Q_DISABLE_COPY_MOVE(JobQueue)

    /// Runs `work(Job&)` after the jobs already here, then `done(result)` on the main thread.
    template <class Work, class Done>
    void enqueue(QObject* receiver, Work work, Done done)
    {
        add(receiver, [work = std::move(work), done = std::move(done)](Job& job) {
            auto result = work(job);
            bool succeeded = true;
            if constexpr (requires { result.error(); })
                succeeded = result.has_value();
            job.post([result = std::move(result), done]() mutable { done(std::move(result)); });
            return succeeded;
        });
    }

    /// The same, in place of the jobs already here.
    template <class Work, class Done>
    void replace(QObject* receiver, Work work, Done done)
    {
        drop();
        enqueue(receiver, std::move(work), std::move(done));
    }

    /// Calls `again`, if the queue is idle and has rested for long enough after its last jobs. Those that it adds run
    /// in the background. Returns whether it did.
    bool repeat(const std::function<void()>& again);
    /// For jobs that are not the kind that will be repeated: only the shortest rest follows them.
    void forgiveTime();

    /// Stops the jobs, on the server too. They still report how far they got.
    void cancel();
    /// Stops the jobs, and nothing more is heard of them.
    void drop();
    /// Whether a job is waiting or running, or its result is on its way.
    bool isBusy() const;

private:
    void add(QObject* receiver, std::function<bool(Job&)> work);

    std::unique_ptr<Scheduler> m_own;
    std::shared_ptr<Scheduler::Shared> m_shared;
    Priority m_priority = Priority::Request;
    Duration m_shortestRest{};
    bool m_forgiven = false;
    QList<std::shared_ptr<Scheduler::Task>> m_tasks; ///< Since it was last idle.
};

} // namespace ledgerdesk
