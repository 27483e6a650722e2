#include "core/session/live_summary.h"

namespace ledgerdesk {

LiveSummary::LiveSummary(const Ledger& ledger, const Filter& scope, Duration grain)
    : m_lane(ledger), m_census(std::make_shared<Census>(scope, grain)), m_summary(m_census->summary())
{
    connect(&m_timer, &QTimer::timeout, this, &LiveSummary::tick);
    m_timer.start(250ms);
    // Not at once: on a small computer the count would take the processor from the window that is being built.
    m_counting = 0;
    QTimer::singleShot(0, this, &LiveSummary::countAll);
}

void LiveSummary::run(Pace& pace, std::function<Result<>(Census&, Job&)> work)
{
    pace.begin();
    m_lane.enqueue(
        this,
        [census = m_census, work = std::move(work)](Job& job) -> Result<Summary> {
            TRY(work(*census, job));
            return census->summary();
        },
        [this, &pace](Result<Summary> summary) {
            // A failure costs the database nothing, and is tried again soon however long it took.
            if (!summary || m_counting)
                pace.begin();
            pace.end();
            m_counting.reset();
            m_error = summary ? std::nullopt : std::optional(summary.error());
            if (summary)
                m_summary = *std::move(summary);
            emit changed();
        });
}

void LiveSummary::countAll()
{
    m_lane.drop();
    m_counting = 0;
    m_recounts.begin();
    m_recounts.end();
    run(m_refreshes, [this](Census& census, Job& job) {
        QElapsedTimer shown;
        return census.countAll(job.store(), [&](const Summary& partial) {
            constexpr qint64 everyMillis = 200;
            if (shown.isValid() && shown.elapsed() < everyMillis)
                return;
            shown.start();
            job.post([this, partial] {
                m_counting = partial.progress;
                if (!m_summary.isComplete()) // Whole figures, though old, are better than part of the new.
                    m_summary = partial;
                emit changed();
            });
        });
    });
    emit changed();
}

void LiveSummary::cancelCount()
{
    if (m_counting)
        m_lane.cancel();
}

void LiveSummary::noteChanged(const QList<qint64>& ids)
{
    if (m_counting || !m_summary.isComplete())
        return countAll();
    // The job that is dropped may be an earlier repair's, whose rows must still be counted again.
    m_lane.drop();
    m_changedIds << ids;
    run(m_recounts, [this, ids = m_changedIds](Census& census, Job& job) -> Result<> {
        TRY(census.noteChanged(job.store(), ids));
        job.post([this] { m_changedIds.clear(); });
        return {};
    });
}

void LiveSummary::tick()
{
    if (m_slowdown == 0 || m_lane.isBusy())
        return;
    if (!m_summary.isComplete()) {
        // Only a lost connection mends itself. Repeating a scan that failed for another reason would only load the
        // server.
        if (m_error && (m_error->kind == Error::Kind::Unreachable || m_error->kind == Error::Kind::Busy) &&
            m_refreshes.isDue(m_slowdown))
            countAll();
    } else if (!m_changedIds.isEmpty() && m_recounts.isDue(m_slowdown)) { // Counting them failed.
        noteChanged({});
    } else if (m_refreshes.isDue(m_slowdown)) {
        run(m_refreshes, [](Census& census, Job& job) { return census.refresh(job.store()); });
    } else if (!m_error && m_recounts.isDue(m_slowdown)) {
        run(m_recounts, [](Census& census, Job& job) { return census.recountOldest(job.store()); });
    }
}

} // namespace ledgerdesk
