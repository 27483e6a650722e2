#pragma once

#include <QStringList>

#include <functional>

namespace ledgerdesk {

double median(QList<double> values);
/// The median of that many runs, in seconds.
double timeOf(int repeats, const std::function<void()>& work);
/// The same for the real program. Throws if it reports an error.
double timeCommand(int repeats, const QStringList& arguments);

/// One row of the table: both times, and how many times faster ours is.
void printRatio(const QString& what, double ours, double byHand);

} // namespace ledgerdesk
