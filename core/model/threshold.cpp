#include "core/model/threshold.h"

#include "core/base/text.h"

namespace ledgerdesk {

namespace {

/// The 99th percentile, if there are enough runs to speak of one.
std::optional<Duration> healthyDuration(const Durations& durations, qint64 outliers)
{
    constexpr qint64 fewest = 10;
    const qint64 runs = runsIn(durations);
    if (runs < fewest)
        return std::nullopt;
    return std::chrono::round<std::chrono::seconds>(
        durationAt(durations, std::min((runs * 99 + 99) / 100, runs - outliers)));
}

Duration shortestOf(const Thresholds& thresholds)
{
    Duration shortest = thresholds.longest().value();
    for (const Duration healthy : thresholds.healthy)
        shortest = std::min(shortest, Threshold{thresholds.set, healthy}.value());
    return shortest;
}

} // namespace

QString Threshold::describe() const
{
    if (isBelowHealthy())
        return tr("%1, though healthy runs take up to %2").arg(formatAge(*set), formatAge(*healthy));
    if (!set && value() > 15min)
        return tr("%1, twice what slow runs take").arg(formatAge(value()));
    return formatAge(value());
}

Duration durationAt(const Durations& durations, qint64 place)
{
    for (const auto& [duration, runs] : durations.asKeyValueRange()) {
        place -= runs;
        if (place <= 0)
            return duration;
    }
    return {};
}

void addUp(Durations& sum, const Durations& more)
{
    for (const auto& [duration, runs] : more.asKeyValueRange())
        sum[duration] += runs;
}

qint64 runsIn(const Durations& durations)
{
    return std::ranges::fold_left(durations, qint64{0}, std::plus());
}

Threshold Thresholds::of(const QString& workflow) const
{
    const auto own = healthy.constFind(workflow);
    return own == healthy.cend() ? longest() : Threshold{set, *own};
}

bool Thresholds::isUniform() const
{
    return shortestOf(*this) == longest().value();
}

void Thresholds::cover(const DurationsByWorkflow& took, qint64 outliers)
{
    Durations ofSmallWorkflows;
    for (const auto& [workflow, durations] : took.asKeyValueRange()) {
        if (const std::optional<Duration> own = healthyDuration(durations, outliers)) {
            healthy[workflow] = std::max(healthy.value(workflow), *own);
            slowest = std::max(slowest, own);
            continue;
        }
        addUp(ofSmallWorkflows, durations);
        // A few runs cannot show that a workflow is quick, but they can show that it is slow.
        const Duration median =
            std::chrono::round<std::chrono::seconds>(durationAt(durations, (runsIn(durations) + 1) / 2));
        if (runsIn(durations) > outliers && Threshold{{}, median}.value() > Threshold().value())
            slowest = std::max(slowest, std::optional(median));
    }
    slowest = std::max(slowest, healthyDuration(ofSmallWorkflows, outliers));
}

bool Thresholds::agreesWith(const Thresholds& other) const
{
    return longest().value() == other.longest().value() &&
           std::ranges::all_of(healthy.keys() + other.healthy.keys(), [&](const QString& workflow) {
               return of(workflow).value() == other.of(workflow).value();
           });
}

QString Thresholds::describe() const
{
    if (isUniform())
        return longest().describe();
    return tr("%1 to %2, by workflow").arg(formatAge(shortestOf(*this)), formatAge(longest().value()));
}

QString Thresholds::describe(QStringList workflows) const
{
    if (workflows.isEmpty())
        return describe();
    workflows.sort();
    std::ranges::stable_sort(workflows, std::greater(), [this](const QString& name) { return of(name).automatic(); });
    if (of(workflows.first()).value() == of(workflows.last()).value())
        return of(workflows.first()).describe();
    return listed(textsOf(workflows, [this](const QString& name) {
        return name.isEmpty() ? tr("%1 with no workflow").arg(formatAge(of(name).value()))
                              : tr("%1 in %2").arg(formatAge(of(name).value()), elided(name, 60));
    }));
}

std::optional<Duration> durationOf(const Run& run)
{
    const std::optional<Instant> start = run.claimed.or_else([&] { return run.firstSeen; });
    // A duplicate may have moved the time of the last update.
    const std::optional<Instant> end =
        run.finished.or_else([&] { return run.duplicates > 0 ? std::nullopt : run.signs.lastSign; });
    if (run.state != State::Done || !start || !end || *end < *start)
        return std::nullopt;
    return *end - *start;
}

Instant stuckFrom(const SignsOfLife& signs, Duration threshold)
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
