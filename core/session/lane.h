#pragma once

#include "core/store/store.h"

#include <QPointer>

namespace ledgerdesk {

/// What a job has to work with, on its lane's thread.
class Job {
public:
    virtual ~Job() = default;
    /// The lane's own store, which obeys this job's stop.
    virtual Store& store() = 0;
    virtual std::stop_token stop() const = 0;
    /// Runs `function` on the main thread, unless by then the job has been dropped or its receiver is gone.
    virtual void post(std::function<void()> function) const = 0;
};

/// A thread that runs jobs one after another, with at most one store. Use it from the main thread; nothing here waits.
class Lane {
public:
    explicit Lane(std::optional<Ledger> ledger = {});
    /// Drops every job. The thread ends by itself once the running one has stopped.
    ~Lane();
    Q_DISABLE_COPY_MOVE(Lane)

    /// Runs `work(Job&)` after the jobs already here, then `done(result)` on the main thread.
    template <class Work, class Done>
    void enqueue(QObject* receiver, Work work, Done done)
    {
        add(receiver, [work = std::move(work), done = std::move(done)](Job& job) {
            job.post([result = work(job), done]() mutable { done(std::move(result)); });
        });
    }

    /// The same, in place of the jobs already here.
    template <class Work, class Done>
    void replace(QObject* receiver, Work work, Done done)
    {
        drop();
        enqueue(receiver, std::move(work), std::move(done));
    }

    /// Stops the jobs, on the server too. They still report how far they got.
    void cancel();
    /// Stops the jobs, and nothing more is heard of them.
    void drop();
    /// Whether a job is waiting or running, or its result is on its way.
    bool isBusy() const;

private:
    struct Task;
    struct Shared;
    void add(QObject* receiver, std::function<void(Job&)> work);

    std::shared_ptr<Shared> m_shared;
    QList<std::shared_ptr<Task>> m_tasks;
};

} // namespace ledgerdesk
