#include "core/ledger/filter.h"

#include "core/base/text.h"

namespace ledgerdesk {

bool Filter::admits(State state) const
{
    return (states.isEmpty() || states.contains(state)) && (!stuck || state == State::Pending);
}

bool Filter::admitsTime(Instant firstSeen) const
{
    return (!since || firstSeen >= *since) && (!until || firstSeen < *until);
}

Filter withoutHidingIncident(Filter filter)
{
    if (filter.stuck || filter.looksForKeys())
        filter.since = filter.until = std::nullopt;
    return filter;
}

Result<Instant> parseTypedTime(const QString& text, const Zone& zone, Instant now)
{
    if (const std::optional<Duration> span = parseDuration(text))
        return now - *span;
    if (const std::optional<ParsedTime> time = parseIsoTime(text.trimmed()))
        return time->offset ? Instant(time->wall.time_since_epoch() - *time->offset)
                            : zone.toEarliestInstant(time->wall);
    return fail(Error::Kind::Usage,
                tr("\"%1\" is not a time. Use 2027-01-31, 2027-01-31T14:00, or a span such as 24h or 7d.")
                    .arg(printable(text)));
}

} // namespace ledgerdesk
