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

/// Negative unless it is all digits.
int numberIn(QStringView digits)
{
    int number = 0;
    for (const QChar c : digits) {
        if (c < '0' || c > '9')
            return -1;
        number = number * 10 + (c.unicode() - '0');
    }
    return digits.isEmpty() ? -1 : number;
}

/// Reads "Z", "+02", "+0200" or "+02:00".
std::optional<Duration> parseOffset(QStringView text)
{
    if (text == u"Z" || text == u"z")
        return Duration{};
    if (text.size() != 3 && text.size() != 5 && text.size() != 6)
        return std::nullopt;
    const std::chrono::hours hours(numberIn(text.sliced(1, 2)));
    const std::chrono::minutes minutes(text.size() == 3 ? 0 : numberIn(text.last(2)));
    if (hours < 0h || minutes < 0min || hours > 14h || minutes > 59min)
        return std::nullopt;
    return text[0] == '-' ? -(hours + minutes) : hours + minutes;
}

std::optional<WallTime> parseDate(QStringView text)
{
    using namespace std::chrono;
    const int years = numberIn(text.first(4));
    const int months = numberIn(text.sliced(5, 2));
    const int days = numberIn(text.sliced(8, 2));
    if (std::min({years, months, days}) <= 0 || !text[4].isPunct() || !text[7].isPunct())
        return std::nullopt;
    const year_month_day date = year(years) / months / days;
    return date.ok() ? std::optional(WallTime(sys_days(date).time_since_epoch())) : std::nullopt;
}

/// Reads "14", "14:05", "14:05:09" or "14:05:09.123456". The fraction is cut, since rounding could carry into the next
/// hour.
std::optional<Duration> parseClock(QStringView text)
{
    Duration time{};
    for (const auto& [unit, limit] : {std::pair<Duration, int>{1h, 24}, {1min, 60}, {1s, 60}}) {
        const int number = text.size() < 2 ? -1 : numberIn(text.first(2));
        if (number < 0 || number >= limit)
            return std::nullopt;
        time += unit * number;
        if (text.size() == 2)
            return time;
        if (unit == 1s ? text[2] != '.' && text[2] != ',' : text[2] != ':')
            return std::nullopt;
        text = text.sliced(3);
    }
    if (text.isEmpty() || !std::ranges::all_of(text, [](QChar c) { return c >= '0' && c <= '9'; }))
        return std::nullopt;
    const QStringView thousandths = text.left(3);
    return time + Duration(numberIn(thousandths) * std::array{100, 10, 1}.at(thousandths.size() - 1));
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

// QDateTime would read a text with no offset in this computer's zone, and even QDate and QTime take ten times as long.
std::optional<ParsedTime> parseIsoTime(QStringView text)
{
    constexpr qsizetype dateLength = 10;
    const std::optional<WallTime> date = text.size() < dateLength ? std::nullopt : parseDate(text);
    if (!date)
        return std::nullopt;
    ParsedTime parsed{*date, std::nullopt};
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
    const std::optional<Duration> time = parseClock(clock);
    if (!time)
        return std::nullopt;
    parsed.wall += *time;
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
