#include "core/model/stored_time.h"

namespace ledgerdesk {

const Zone& clockOf(TimeFormat format, const Zone& naiveZone)
{
    static const Zone utc;
    return format == TimeFormat::Naive ? naiveZone : utc;
}

std::optional<Instant> readTime(const Cell& cell, TimeFormat format, const Zone& naiveZone)
{
    if (cell.isNull())
        return std::nullopt;
    if (format == TimeFormat::EpochSeconds || format == TimeFormat::EpochMillis) {
        const double epochMillis = cell.text.toDouble() * (format == TimeFormat::EpochSeconds ? 1000 : 1);
        const bool readable = epochMillis >= static_cast<double>(millis(earliestReadable)) &&
                              epochMillis < static_cast<double>(millis(latestReadable));
        return readable ? std::optional(instantAt(static_cast<qint64>(epochMillis))) : std::nullopt;
    }
    const std::optional<ParsedTime> parsed = parseIsoTime(cell.text);
    if (!parsed || parsed->wall < earliestReadable || parsed->wall >= latestReadable)
        return std::nullopt;
    if (parsed->offset)
        return Instant(parsed->wall.time_since_epoch() - *parsed->offset);
    if (format == TimeFormat::Zoned)
        return std::nullopt; // Its zone would be a guess, and a wrong guess makes a live claim look old.
    return clockOf(format, naiveZone).toInstant(parsed->wall);
}

Cell writeTime(Instant instant, TimeFormat format, const Zone& naiveZone, const QString& example)
{
    if (format == TimeFormat::EpochSeconds || format == TimeFormat::EpochMillis)
        return Cell::ofInteger(millis(instant) / (format == TimeFormat::EpochSeconds ? 1000 : 1));
    const bool zoned = format == TimeFormat::Zoned;
    const bool withT = example.isEmpty() ? zoned : example.contains('T');
    const bool withFraction = example.isEmpty() ? zoned : example.contains('.');
    const QString pattern = QString("yyyy-MM-dd%1HH:mm:ss%2").arg(withT ? "'T'" : " ", withFraction ? ".zzz" : "");
    const QString text = fieldsOf(clockOf(format, naiveZone).toWall(instant)).toString(pattern);
    if (!zoned)
        return Cell::ofText(text);
    return Cell::ofText(text + (example.isEmpty() || example.endsWith('Z') ? "Z" : "+00:00"));
}

} // namespace ledgerdesk
