#include "core/base/zone.h"

#include "core/base/text.h"

#include <QLocale>
#include <QTimeZone>

#include <array>

namespace ledgerdesk {

Zone::Zone(const QTimeZone& zone) : m_name(QString::fromUtf8(zone.id()))
{
    const QDateTime first = QDateTime::fromSecsSinceEpoch(0, QTimeZone::utc());
    m_periods[0].offset = std::chrono::seconds(zone.offsetFromUtc(first));
    for (const QTimeZone::OffsetData& change : zone.transitions(first.addDays(1), first.addYears(130)))
        m_periods << Period{instantAt(change.atUtc.toMSecsSinceEpoch()), std::chrono::seconds(change.offsetFromUtc)};
}

Zone Zone::local()
{
    const QTimeZone system = QTimeZone::systemTimeZone();
    return system.isValid() && system.id() != "Etc/UTC" ? Zone(system) : Zone();
}

Result<Zone> Zone::named(const QString& name)
{
    const QString wanted = name.trimmed();
    if (wanted.compare("UTC", Qt::CaseInsensitive) == 0)
        return Zone();
    if (wanted.compare("local", Qt::CaseInsensitive) == 0)
        return local();
    // QTimeZone also takes any POSIX rule, and so would take a typing mistake for a zone.
    for (const QString& known : knownNames()) {
        if (known.compare(wanted, Qt::CaseInsensitive) == 0 || known == "UTC" + wanted)
            return Zone(QTimeZone(known.toUtf8()));
    }
    return fail(Error::Kind::Usage,
                tr("\"%1\" is not a time zone. Use a name such as Europe/Berlin, or UTC.").arg(printable(name)));
}

QStringList Zone::knownNames()
{
    static const QStringList known =
        textsOf(QTimeZone::availableTimeZoneIds(), [](const QByteArray& id) { return QString::fromUtf8(id); });
    return known;
}

qsizetype Zone::periodOf(Instant instant) const
{
    return std::max<qsizetype>(std::ranges::upper_bound(m_periods, instant, {}, &Period::start) - m_periods.begin(),
                               1) -
           1;
}

qsizetype Zone::periodOf(WallTime wall) const
{
    return std::max<qsizetype>(std::ranges::upper_bound(m_periods, wall, {}, &Period::wallStart) - m_periods.begin(),
                               1) -
           1;
}

WallTime Zone::toWall(Instant instant) const
{
    return WallTime(instant.time_since_epoch() + m_periods[periodOf(instant)].offset);
}

Instant Zone::toInstant(WallTime wall) const
{
    const qsizetype period = periodOf(wall);
    const Instant instant(wall.time_since_epoch() - m_periods[period].offset);
    // A time that the clocks skipped counts as the moment they jumped.
    return period + 1 < m_periods.size() ? std::min(instant, m_periods[period + 1].start) : instant;
}

Instant Zone::toEarliestInstant(WallTime wall) const
{
    const qsizetype period = periodOf(wall);
    if (period > 0) {
        const Instant earlier(wall.time_since_epoch() - m_periods[period - 1].offset);
        if (earlier < m_periods[period].start)
            return earlier;
    }
    return toInstant(wall);
}

WallTime Zone::firstWallFrom(Instant instant) const
{
    const qsizetype period = periodOf(instant - 1ms);
    const WallTime wall(instant.time_since_epoch() + m_periods[period].offset);
    return period + 1 < m_periods.size() ? std::min(wall, m_periods[period + 1].wallStart()) : wall;
}

bool Zone::keepsWholeHours() const
{
    const qsizetype first = periodOf(Instant(std::chrono::sys_days(std::chrono::year(2000) / 1 / 1)));
    return std::all_of(m_periods.begin() + first, m_periods.end(),
                       [](const Period& period) { return period.offset % 1h == 0h; });
}

QString Zone::iso(Instant instant) const
{
    // Exports call this for every row, and QDateTime takes several times as long.
    const WallTime wall = toWall(instant);
    const auto day = std::chrono::floor<std::chrono::days>(wall);
    const std::chrono::year_month_day date(day);
    const std::chrono::hh_mm_ss time(wall - day);
    const qint64 offset = (millis(wall) - millis(instant)) / 60'000;

    QVarLengthArray<char, 32> text;
    const auto put = [&](char before, qint64 value, int highestPlace) {
        if (before != 0)
            text << before;
        for (int place = highestPlace; place > 0; place /= 10)
            text << static_cast<char>('0' + value / place % 10);
    };
    put(0, static_cast<int>(date.year()), 1000);
    put('-', static_cast<unsigned>(date.month()), 10);
    put('-', static_cast<unsigned>(date.day()), 10);
    put('T', time.hours().count(), 10);
    put(':', time.minutes().count(), 10);
    put(':', time.seconds().count(), 10);
    if (time.subseconds() != 0ms)
        put('.', time.subseconds().count(), 100);
    put(offset < 0 ? '-' : '+', std::abs(offset) / 60, 10);
    put(':', std::abs(offset) % 60, 10);
    return QString::fromLatin1(text.constData(), text.size());
}

QString Zone::format(Instant instant, DateStyle date, ClockStyle clock) const
{
    return QLocale().toString(fieldsOf(toWall(instant)), timePattern(date, clock));
}

QString Zone::stamp(Instant instant, ClockStyle clock) const
{
    return iso(instant).left(std::array{10, 16, 19}.at(static_cast<size_t>(clock))).replace('T', ' ');
}

} // namespace ledgerdesk
