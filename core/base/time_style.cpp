#include "core/base/time_style.h"

#include <QHash>
#include <QLocale>
#include <QRegularExpression>

namespace ledgerdesk {

namespace {

QString datePattern(const QLocale& locale, DateStyle style)
{
    QString numbers = locale.dateFormat(QLocale::ShortFormat);
    const bool dayFirst = numbers.indexOf('d') < numbers.indexOf('M');
    QString dayAndMonth = dayFirst ? "d MMM" : "MMM d";
    QString words = numbers.startsWith('y') ? "yyyy " + dayAndMonth : dayAndMonth + (dayFirst ? " yyyy" : ", yyyy");
    switch (style) {
    case DateStyle::None: return {};
    case DateStyle::Numbers:
        // Of one width, so that a column of them lines up, and with the whole year.
        return locale.language() == QLocale::C || numbers.contains("MMM")
                   ? "yyyy-MM-dd"
                   : numbers.replace(QRegularExpression("([dM])+"), "\\1\\1").replace(QRegularExpression("y+"), "yyyy");
    case DateStyle::Words: return words;
    case DateStyle::WithWeekday: return "ddd " + words;
    case DateStyle::DayAndMonth: return dayAndMonth;
    case DateStyle::MonthAndYear: return numbers.startsWith('y') ? "yyyy MMM" : "MMM yyyy";
    case DateStyle::Year: return "yyyy";
    }
    Q_UNREACHABLE();
}

QString clockPattern(const QLocale& locale, ClockStyle style)
{
    QString minutes = locale.timeFormat(QLocale::ShortFormat).remove(QRegularExpression("[:.]ss"));
    if (style == ClockStyle::Seconds)
        return minutes.replace("mm", minutes.contains(".mm") ? "mm.ss" : "mm:ss");
    return style == ClockStyle::Minutes ? minutes : QString();
}

} // namespace

QString timePattern(DateStyle date, ClockStyle clock)
{
    // Each cell of a table asks.
    thread_local QHash<std::pair<QLocale, int>, QString> known;
    const QLocale locale;
    QString& pattern = known[{locale, static_cast<int>(date) * 4 + static_cast<int>(clock)}];
    if (pattern.isEmpty())
        pattern = (datePattern(locale, date) + ' ' + clockPattern(locale, clock)).trimmed();
    return pattern;
}

} // namespace ledgerdesk
