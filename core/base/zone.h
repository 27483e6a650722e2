#pragma once

#include "core/base/result.h"
#include "core/base/time.h"
#include "core/base/time_style.h"

namespace ledgerdesk {

/// A time zone as a table of its offsets: cheap to copy, safe to share between threads, quick enough for every row.
class Zone {
public:
    Zone() = default; ///< UTC
    static Zone local();
    /// An IANA name in any case, "UTC", "local" or an offset such as "+05:45".
    static Result<Zone> named(const QString& name);
    static QStringList knownNames();

    const QString& name() const { return m_name; }
    WallTime toWall(Instant instant) const;
    /// Of two instants that read the same when clocks go back, the later: in doubt a claim is younger.
    Instant toInstant(WallTime wall) const;
    /// The earlier of the two, which is where a day or a typed range begins.
    Instant toEarliestInstant(WallTime wall) const;
    /// The least wall time that toInstant() takes to `instant` or later. Turns a range of instants into one of wall
    /// times.
    WallTime firstWallFrom(Instant instant) const;
    /// Whether its hours begin when UTC's do, in this century.
    bool keepsWholeHours() const;

    /// ISO 8601 with an offset.
    QString iso(Instant instant) const;
    /// As the user's locale writes it.
    QString format(Instant instant, DateStyle date = DateStyle::Numbers, ClockStyle clock = ClockStyle::Seconds) const;
    /// "2027-01-31 14:00:00" in any locale, or as much of it as `clock` says: for terminals, fields and file names.
    QString stamp(Instant instant, ClockStyle clock = ClockStyle::Seconds) const;

    bool operator==(const Zone& other) const { return m_name == other.m_name; }

private:
    struct Period {
        Instant start;
        Duration offset;
        WallTime wallStart() const { return WallTime(start.time_since_epoch() + offset); }
    };
    explicit Zone(const QTimeZone& zone);
    qsizetype periodOf(Instant instant) const;
    qsizetype periodOf(WallTime wall) const;

    QString m_name = QStringLiteral("UTC");
    QList<Period> m_periods{Period{}};
};

} // namespace ledgerdesk
