#pragma once

#include "core/session/lane.h"
#include "core/session/pace.h"
#include "core/summary/census.h"

#include <QTimer>

namespace ledgerdesk {

/// A summary that counts itself in the background and stays fresh, within a small share of the database's time.
class LiveSummary : public QObject {
    Q_OBJECT
public:
    LiveSummary(const Ledger& ledger, const Filter& scope, Duration grain);

    /// Has no slices until the first have been counted. After an error, it is the last good one.
    const Summary& summary() const { return m_summary; }
    /// How far a count of everything has got, while one is running.
    std::optional<double> counting() const { return m_counting; }
    const std::optional<Error>& error() const { return m_error; }

    void countAll();
    void cancelCount();
    void noteChanged(const QList<qint64>& ids);
    /// Refreshes this many times less often; 0 stops it.
    void setSlowdown(int slowdown) { m_slowdown = slowdown; }

signals:
    void changed();

private:
    void tick();
    void run(Pace& pace, std::function<Result<>(Census&, Job&)> work);

    Lane m_lane;
    std::shared_ptr<Census> m_census; ///< Touched only on the lane.
    Summary m_summary;
    std::optional<double> m_counting;
    std::optional<Error> m_error;
    QList<qint64> m_changedIds; ///< Of repaired rows that have not been counted again yet.
    Pace m_refreshes{0.025, 2s};
    Pace m_recounts{0.01, 2s};
    int m_slowdown = 1;
    QTimer m_timer;
};

} // namespace ledgerdesk
