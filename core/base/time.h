#pragma once

#include <QDateTime>
#include <chrono>
#include <optional>

namespace ledgerdesk {

using namespace std::chrono_literals;

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;
/// A reading of some zone's clock.
using WallTime = std::chrono::local_time<Duration>;

template <class Clock>
qint64 millis(std::chrono::time_point<Clock, Duration> time)
{
    return time.time_since_epoch().count();
}

constexpr Instant instantAt(qint64 epochMillis)
{
    return Instant(Duration(epochMillis));
}

/// This computer's clock. Ages never use it: they come from the database's.
Instant localNow();

/// Carries a wall time in a QDateTime, for formatting.
QDateTime fieldsOf(WallTime wall);

struct ParsedTime {
    WallTime wall;
    std::optional<Duration> offset; ///< Absent when the text names none.
};

/// Reads an ISO 8601 date, or date and time with a T or a space between them.
std::optional<ParsedTime> parseIsoTime(QStringView text);

/// Reads "90s", "15m", "24h", "7d", "2w" or a sum such as "1h30m".
std::optional<Duration> parseDuration(const QString& text);

/// The exact form that parseDuration reads back.
QString durationText(Duration duration);

/// For people, in at most two units: "3 h 2 min".
QString formatAge(Duration age);

} // namespace ledgerdesk
