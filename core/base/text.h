#pragma once

#include <QStringList>

namespace ledgerdesk {

/// Translates text outside a QObject. Fill placeholders with one multi-argument arg(): chained calls would read a
/// "%2" in the user's own text.
QString tr(const char* text);

/// A count with the locale's separators.
QString formatCount(qint64 count);

/// "1 run" or "1,200 runs", from patterns with %1.
QString counted(qint64 count, const QString& one, const QString& many);
QString countedRuns(qint64 count);

QString formatPercent(double share);
QString formatBytes(qint64 bytes);

/// One line that a terminal or a label shows as it is: control and direction characters become visible escapes.
QString printable(const QString& text);

QString elided(const QString& text, qsizetype length);
/// The first dozen, and how many more there are.
QString listed(const QStringList& names);

/// Applies `function` to each item.
template <class Items, class Function>
QStringList textsOf(const Items& items, Function function)
{
    QStringList texts;
    for (const auto& item : items)
        texts << function(item);
    return texts;
}

} // namespace ledgerdesk
