#include "core/ledger/threshold.h"

#include "core/base/text.h"

namespace ledgerdesk {

QString Threshold::describe() const
{
    if (isBelowHealthy())
        return tr("%1, though healthy runs take up to %2").arg(formatAge(*set), formatAge(*healthy));
    if (!set && value() > 15min)
        return tr("%1, twice what slow runs take").arg(formatAge(value()));
    return formatAge(value());
}

std::optional<Duration> healthyDuration(QList<Duration> durations)
{
    constexpr qsizetype fewest = 10;
    if (durations.size() < fewest)
        return std::nullopt;
    std::ranges::sort(durations);
    return durations[(durations.size() * 99 + 99) / 100 - 1];
}

Instant stuckFrom(const Signs& signs, Duration threshold)
{
    if (signs.unreadable || signs.holder == Holder::Alive)
        return Instant::max();
    if (!signs.lastSign)
        return signs.leaseEnd.value_or(Instant::max());
    return std::max(*signs.lastSign + threshold, signs.leaseEnd.value_or(Instant::min()));
}

bool isStuck(const Run& run, Duration threshold, Instant now)
{
    return run.state == State::Pending && now > stuckFrom(run.signs, threshold);
}

} // namespace ledgerdesk
