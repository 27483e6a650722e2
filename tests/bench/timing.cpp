#include "tests/bench/timing.h"

#include "tests/support/program.h"

#include <algorithm>
#include <stdexcept>

namespace ledgerdesk {

double secondsSince(const QElapsedTimer& timer)
{
    return static_cast<double>(timer.nsecsElapsed()) / 1e9;
}

double median(QList<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double timeOf(int repeats, const std::function<void()>& work)
{
    QList<double> seconds;
    for (int i = 0; i < repeats; ++i) {
        QElapsedTimer timer;
        timer.start();
        work();
        seconds << secondsSince(timer);
    }
    return median(seconds);
}

double timeCommand(int repeats, const QStringList& arguments, int alsoFine)
{
    return timeOf(repeats, [&] {
        if (const Ran ran = runProgram(arguments); ran.status != 0 && ran.status != alsoFine)
            throw std::runtime_error(ran.err.toStdString());
    });
}

void printRatio(const QString& what, double ours, double byHand)
{
    std::printf("  %-26s %9.3f s %9.3f s %8.1fx\n", qPrintable(what), ours, byHand, byHand / ours);
}

} // namespace ledgerdesk
