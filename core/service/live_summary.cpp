#include "core/service/live_summary.h"

#include "core/store/store.h"
#include "core/summary/summary_counter.h"

#include <QElapsedTimer>
#include <QSemaphore>

#include <mutex>

namespace ledgerdesk {

namespace {

/// On a small computer a scan would take the processor from a window that is being built.
void waitForWindow(const Job& job)
{
    constexpr int longestMillis = 200;
    const auto isIdle = std::make_shared<QSemaphore>();
    job.post([isIdle] { isIdle->release(); });
    isIdle->tryAcquire(1, longestMillis);
}

} // namespace

struct LiveSummary::Counter : SummaryCounter {
    using SummaryCounter::SummaryCounter;

    std::mutex inUse; ///< A job that was dropped may still be running when one of the other queue begins.
    Store* store = nullptr;
};

LiveSummary::LiveSummary(Scheduler& scheduler, const Filter& scope, Duration grain)
    : m_refreshes(scheduler, Priority::Background), m_recounts(scheduler),
      m_counter(std::make_shared<Counter>(scope, grain)), m_summary(m_counter->summary())
{
    connect(&m_timer, &QTimer::timeout, this, &LiveSummary::tick);
    m_timer.start(250ms);
    countAll();
}

void LiveSummary::run(JobQueue& jobs, std::function<Result<>(Counter&, Job&)> work)
{
    jobs.enqueue(
        this,
        [counter = m_counter, work = std::move(work)](Job& job) -> Result<Summary> {
            const std::scoped_lock lock(counter->inUse);
            counter->store = &job.ledger().store();
            if (counter->summary().isComplete())
                counter->store->useThresholds(counter->summary().thresholds);
            TRY(work(*counter, job));
            return counter->summary();
        },
        [this](Result<Summary> summary) {
            m_counting.reset();
            m_error = summary ? std::nullopt : std::optional(summary.error());
            if (summary)
                m_summary = *std::move(summary);
            emit changed();
        });
}

void LiveSummary::countAll()
{
    m_refreshes.drop();
    m_recounts.drop();
    m_counting = 0;
    run(m_refreshes, [this](Counter& counter, Job& job) {
        if (counter.store->ledger().table.rangeColumn().isEmpty()) // Or else the newest rows can be counted first.
            waitForWindow(job);
        QElapsedTimer shown;
        return counter.countAll(*counter.store, [&](const Summary& partial) {
            constexpr qint64 everyMillis = 200;
            if (shown.isValid() && shown.elapsed() < everyMillis)
                return;
            if (!shown.isValid())
                waitForWindow(job);
            shown.start();
            job.post([this, partial] {
                m_counting = partial.progress;
                if (!m_summary.isComplete()) // Whole figures, though old, are better than part of the new.
                    m_summary = partial;
                emit changed();
            });
        });
    });
    m_refreshes.forgiveTime();
    emit changed();
}

void LiveSummary::cancelCount()
{
    if (m_counting)
        m_refreshes.cancel();
}

void LiveSummary::noteChanged(const QList<qint64>& ids)
{
    if (m_counting || !m_summary.isComplete())
        return countAll();
    // The job that is dropped may be an earlier repair's, whose rows must still be counted again.
    m_refreshes.drop();
    m_recounts.drop();
    m_changedIds << ids;
    run(m_recounts, [this, ids = m_changedIds](Counter& counter, Job& job) -> Result<> {
        TRY(counter.noteChanged(*counter.store, ids));
        job.post([this] { m_changedIds.clear(); });
        return {};
    });
}

void LiveSummary::tick()
{
    if (m_refreshes.isBusy() || m_recounts.isBusy())
        return;
    if (!m_summary.isComplete()) {
        // Only a lost connection mends itself. Repeating a scan that failed otherwise would only load the server.
        if (m_error && (m_error->kind == Error::Kind::Unreachable || m_error->kind == Error::Kind::Busy))
            m_refreshes.repeat([this] { countAll(); });
        return;
    }
    const auto refresh = [this] {
        run(m_refreshes, [](Counter& counter, Job&) { return counter.refresh(*counter.store); });
    };
    const auto recount = [this] {
        if (!m_changedIds.isEmpty()) // Counting them failed.
            return noteChanged({});
        run(m_recounts, [](Counter& counter, Job&) { return counter.recountOldest(*counter.store); });
    };
    // A count that has just ended is as good as a recount.
    if (!m_refreshes.repeat(refresh) && !m_error &&
        (!m_changedIds.isEmpty() || m_summary.now - m_summary.oldestCount() >= 2s))
        m_recounts.repeat(recount);
}

} // namespace ledgerdesk
