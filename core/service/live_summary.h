#pragma once

#include "core/service/scheduler.h"

#include <QTimer>

namespace ledgerdesk {

/// A summary that counts itself in the background and stays fresh.
class LiveSummary : public QObject {
    Q_OBJECT

public:
    LiveSummary(Scheduler& scheduler, const Filter& scope, Duration grain);

    /// Has no slices until the first have been counted. After an error, it is the last good one.
    const Summary& summary() const { return m_summary; }
    /// How far a count of everything has got, while one is running.
    std::optional<double> counting() const { return m_counting; }
    const std::optional<Error>& error() const { return m_error; }

    void countAll();
    void cancelCount();
    void noteChanged(const QList<qint64>& ids);

signals:
    void changed();

private:
    struct Counter;

    void tick();
    void run(JobQueue& jobs, std::function<Result<>(Counter&, Job&)> work);

    JobQueue m_refreshes;
    JobQueue m_recounts;
    std::shared_ptr<Counter> m_counter; ///< Touched only by jobs.
    Summary m_summary;
    std::optional<double> m_counting;
    std::optional<Error> m_error;
    QList<qint64> m_changedIds; ///< Of repaired rows that have not been counted again yet.

    QTimer m_timer;
};

} // namespace ledgerdesk
