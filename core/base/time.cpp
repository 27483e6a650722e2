#include "core/base/time.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <QTimeZone>

namespace ledgerdesk {

namespace {

struct Unit {
    char letter;
    Duration length;
};
constexpr std::array<Unit, 5> units{{{'w', 168h}, {'d', 24h}, {'h', 1h}, {'m', 1min}, {'s', 1s}}};

/// Reads "Z", "+02", "+0200" or "+02:00".
std::optional<Duration> parseOffset(QStringView text)
{
    if (text == u"Z" || text == u"z")
        return Duration{};
    if (text.size() != 3 && text.size() != 5 && text.size() != 6)
        return std::nullopt;
    bool hoursRead = false;
    bool minutesRead = true;
    const std::chrono::hours hours(text.sliced(1, 2).toUInt(&hoursRead));
    const std::chrono::minutes minutes(text.size() == 3 ? 0 : text.last(2).toUInt(&minutesRead));
    if (!hoursRead || !minutesRead || hours > 14h || minutes > 59min)
        return std::nullopt;
    return text[0] == '-' ? -(hours + minutes) : hours + minutes;
}

} // namespace

Instant localNow()
{
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

QDateTime fieldsOf(WallTime wall)
{
    return QDateTime::fromMSecsSinceEpoch(millis(wall), QTimeZone::utc());
}

// QDateTime would read a text with no offset in this computer's zone, so date, time and offset are read apart.
std::optional<ParsedTime> parseIsoTime(QStringView text)
{
    constexpr qsizetype dateLength = 10;
    const QDate date = QDate::fromString(text.left(dateLength), Qt::ISODate);
    if (!date.isValid())
        return std::nullopt;
    ParsedTime parsed{WallTime(std::chrono::days(QDate(1970, 1, 1).daysTo(date))), std::nullopt};
    if (text.size() == dateLength)
        return parsed;
    if (text[dateLength] != 'T' && text[dateLength] != ' ')
        return std::nullopt;

    QStringView clock = text.sliced(dateLength + 1);
    const auto* mark =
        std::ranges::find_if(clock, [](QChar c) { return c == '+' || c == '-' || c == 'Z' || c == 'z'; });
    if (mark != clock.end()) {
        parsed.offset = parseOffset(QStringView(mark, clock.end()));
        if (!parsed.offset)
            return std::nullopt;
        clock = QStringView(clock.begin(), mark).trimmed();
    }
    constexpr qsizetype throughMillis = 12; // Cut, since rounding could carry into the next hour.
    const QTime time = QTime::fromString(clock.left(throughMillis), Qt::ISODateWithMs);
    if (!time.isValid() || !std::ranges::all_of(clock.mid(throughMillis), [](QChar c) { return c.isDigit(); }))
        return std::nullopt;
    parsed.wall += Duration(time.msecsSinceStartOfDay());
    return parsed;
}

std::optional<Duration> parseDuration(const QString& text)
{
    static const QRegularExpression part(R"(\G\s*([0-9]{1,6})\s*(w|d|h|min|m|s)\s*)");
    Duration total{};
    qsizetype end = 0;
    for (const QRegularExpressionMatch& match : part.globalMatch(text)) {
        const char letter = match.capturedView(2)[0].toLatin1();
        total += std::ranges::find(units, letter, &Unit::letter)->length * match.capturedView(1).toInt();
        end = match.capturedEnd();
    }
    return end == text.size() && total > 0s ? std::optional(total) : std::nullopt;
}

QString durationText(Duration duration)
{
    QString text;
    for (const Unit& unit : units) {
        if (duration >= unit.length)
            text += QString::number(duration / unit.length) + unit.letter;
        duration %= unit.length;
    }
    return text;
}

QString formatAge(Duration age)
{
    if (age < -1min)
        return tr("in %1").arg(formatAge(-age));
    const auto pair = [&](Duration large, const QString& largeText, Duration small, const QString& smallText) {
        const qint64 rest = age % large / small;
        return largeText.arg(age / large) + (rest > 0 ? ' ' + smallText.arg(rest) : QString());
    };
    if (age >= 24h)
        return pair(24h, tr("%1 d"), 1h, tr("%1 h"));
    if (age >= 1h)
        return pair(1h, tr("%1 h"), 1min, tr("%1 min"));
    return age >= 1min ? tr("%1 min").arg(age / 1min) : tr("%1 s").arg(std::max<qint64>(age / 1s, 0));
}

} // namespace ledgerdesk
