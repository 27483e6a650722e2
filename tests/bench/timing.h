#pragma once

#include <QElapsedTimer>
#include <QStringList>
#include <QTimer>

#include <functional>

namespace ledgerdesk {

/// Measures the longest time for which the event loop did not turn.
class StallWatch : public QTimer {
public:
    StallWatch()
    {
        setTimerType(Qt::PreciseTimer);
        callOnTimeout([this] { longest = std::max(longest, static_cast<double>(m_since.restart()) / 1000); });
        m_since.start();
        start(std::chrono::milliseconds(2));
    }

    double longest = 0;

private:
    QElapsedTimer m_since;
};

double secondsSince(const QElapsedTimer& timer);
double median(QList<double> values);
/// The median of that many runs, in seconds.
double timeOf(int repeats, const std::function<void()>& work);
/// The same for the real program. Throws unless it ends with status 0, or with `alsoFine`.
double timeCommand(int repeats, const QStringList& arguments, int alsoFine = 0);

/// One row of the table: both times, and how many times faster ours is.
void printRatio(const QString& what, double ours, double byHand);

} // namespace ledgerdesk
