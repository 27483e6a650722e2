#include "core/mapping/propose_times.h"

#include "core/base/lists.h"
#include "core/model/stored_time.h"

#include <QRegularExpression>

namespace ledgerdesk {

namespace {

std::optional<TimeFormat> formatOfValue(const QString& value)
{
    if (const std::optional<ParsedTime> time = parseIsoTime(value))
        return value.contains(':') ? std::optional(time->offset ? TimeFormat::Zoned : TimeFormat::Naive) : std::nullopt;
    const double number = value.toDouble();
    const std::optional<TimeFormat> epoch = epochOfSize(number);
    const double seconds = epoch ? number / static_cast<double>(unitsPerSecond(*epoch)) : 0;
    return seconds >= 1e9 && seconds < 1e10 ? epoch : std::nullopt;
}

bool isNumeric(const Column& column)
{
    return column.type == ColumnType::Integer || column.type == ColumnType::Decimal || column.type == ColumnType::Float;
}

bool couldHoldTime(const Column& column)
{
    return !column.hidden && (isNumeric(column) || column.type == ColumnType::Text || column.type == ColumnType::Other);
}

/// The commonest way in which the column's values spell a time, if enough of them do.
std::optional<TimeFormat> formatInSample(const Sample& sample, const Column& column, Instant now)
{
    const bool named = suggests(column.name, Sense::AnyTime);
    const QStringList values = sample.values(column);
    QMap<TimeFormat, qsizetype> votes;
    for (const QString& value : values) {
        if (const std::optional<TimeFormat> format = formatOfValue(value))
            ++votes[*format];
    }
    const auto best = std::max_element(votes.cbegin(), votes.cend());
    if (best == votes.cend() ||
        (!named && std::ranges::fold_left(votes, qsizetype{0}, std::plus()) * 2 <= values.size()))
        return std::nullopt;
    // Ids and amounts can be as large as an epoch, but seldom come as close to now.
    const bool epoch = TimeColumn{.format = best.key()}.isEpoch();
    using enum Sense;
    const bool hinted =
        named || std::ranges::any_of(std::array{LeaseTime, LockTime, FinishTime, HeartbeatTime, WorkerTime, UpdateTime},
                                     [&](Sense sense) { return suggests(column.name, sense); });
    const TimeFormat format = votes.size() > 1 && !votes.contains(TimeFormat::Naive) ? TimeFormat::Mixed : best.key();
    if (!epoch || hinted)
        return format;
    const Instant latest = std::ranges::max(listOf(values, [&](const QString& value) {
        return readTime(Cell::ofText(value), format, {}).value_or(Instant::max());
    }));
    return latest > now - 90 * 24h && latest < now + 90 * 24h && !sample.table.isUnique({column.name})
               ? std::optional(format)
               : std::nullopt;
}

bool defaultsToUtc(const Column& column)
{
    // A time column's CURRENT_TIMESTAMP is in the session's zone. Only where times are text is it always UTC.
    static const QRegularExpression explicitUtc("utc_timestamp|'utc'", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression textNow(
        R"(^\(?current_timestamp\)?$|(datetime|strftime)\((.*, ?)?'now'(, ?'subsec')?\))",
        QRegularExpression::CaseInsensitiveOption);
    return column.type == ColumnType::NaiveTime ? column.defaultSql.contains(explicitUtc)
                                                : column.textIsUtc && column.defaultSql.contains(textNow);
}

TimeRole roleOf(const Sample& sample, const Column& column, TimeFormat format, Instant now)
{
    using enum Sense;
    const bool liesAhead = std::ranges::any_of(sample.values(column), [&](const QString& value) {
        return readTime(Cell::ofText(value), format == TimeFormat::Zoned ? TimeFormat::NaiveUtc : format, {}) >
               now + 15h;
    });
    // An expiry that every row has, and that lies far ahead, is how long a key is remembered. Any other may be a lease.
    const TimeRole expiry = liesAhead && !sample.isMostlyNull(column) ? TimeRole::Other : TimeRole::Lease;
    const std::initializer_list<std::pair<Sense, TimeRole>> roles{{WorkerTime, TimeRole::Heartbeat},
                                                                  {LastSeenTime, TimeRole::LastSeen},
                                                                  {LockTime, TimeRole::Claimed},
                                                                  {LeaseTime, TimeRole::Lease},
                                                                  {ExpiryTime, expiry},
                                                                  {PlannedTime, TimeRole::Other},
                                                                  {HeartbeatTime, TimeRole::Heartbeat},
                                                                  {UpdateTime, TimeRole::Updated},
                                                                  {FailTime, TimeRole::Finished},
                                                                  {EndTime, TimeRole::Finished},
                                                                  {FinishTime, TimeRole::Finished},
                                                                  {ClaimTime, TimeRole::Claimed},
                                                                  {FirstTime, TimeRole::FirstSeen}};
    for (const auto& [sense, role] : roles) {
        if (suggests(column.name, sense))
            return role;
    }
    // In doubt a claim is younger, so any other time that has passed counts as a sign of life.
    return liesAhead ? TimeRole::Other : TimeRole::Heartbeat;
}

/// A naive column with no default of its own is in UTC too if its values keep close to those of one that is.
bool keepsPaceWithUtc(const Sample& sample, const TimeColumn& time, const TimeColumn& proven)
{
    std::optional<Duration> least;
    for (const Row& row : sample.rows) {
        const auto own = readTime(row[sample.table.indexOf(time.column)], TimeFormat::NaiveUtc, {});
        const auto other = readTime(row[sample.table.indexOf(proven.column)], TimeFormat::NaiveUtc, {});
        if (own && other)
            least = std::min(least.value_or(Duration::max()), *own - *other);
    }
    return least && std::chrono::abs(*least) < 10min;
}

} // namespace

QList<TimeColumn> proposeTimes(const Sample& sample, Instant now)
{
    QList<TimeColumn> times;
    QList<const Column*> empty;
    for (const Column& column : sample.table.columns) {
        std::optional<TimeFormat> format;
        if (column.type == ColumnType::ZonedTime || column.type == ColumnType::NaiveTime)
            format = column.type == ColumnType::ZonedTime ? TimeFormat::Zoned : TimeFormat::Naive;
        else if (couldHoldTime(column))
            format = formatInSample(sample, column, now);
        if (format == TimeFormat::Naive && defaultsToUtc(column))
            format = TimeFormat::NaiveUtc;
        if (format)
            times << TimeColumn{column.name, roleOf(sample, column, *format, now), *format};
        else if (couldHoldTime(column) && suggests(column.name, Sense::AnyTime) &&
                 !suggests(column.name, Sense::DeliveryCounter) && sample.values(column).isEmpty())
            empty << &column;
    }
    if (const auto proven = std::ranges::find(times, TimeFormat::NaiveUtc, &TimeColumn::format);
        proven != times.end()) {
        for (TimeColumn& time : times) {
            if (time.format == TimeFormat::Naive && keepsPaceWithUtc(sample, time, *proven))
                time.format = TimeFormat::NaiveUtc;
        }
    }
    // A column with nothing in it yet is taken to be stored like its neighbours.
    for (const Column* column : empty) {
        const auto alike = std::ranges::find_if(
            times, [&](const TimeColumn& time) { return sample.table.find(time.column)->type == column->type; });
        const TimeFormat epoch =
            suggests(column->name, Sense::Milliseconds) ? TimeFormat::EpochMillis : TimeFormat::EpochSeconds;
        const auto likeliest = [&] {
            if (defaultsToUtc(*column))
                return TimeFormat::NaiveUtc;
            if (alike != times.end())
                return alike->format;
            if (isNumeric(*column))
                return epoch;
            return TimeFormat::Naive;
        };
        const TimeFormat format = likeliest();
        times << TimeColumn{column->name, roleOf(sample, *column, format, now), format};
    }

    // With no other beginning, the earliest time that every row has is when the key was first seen.
    const auto begins = [](const TimeColumn& time) {
        return time.role == TimeRole::FirstSeen || time.role == TimeRole::Claimed;
    };
    const auto earliness = [&](const TimeColumn& time) {
        const QStringList values = sample.values(*sample.table.find(time.column));
        const bool canBegin = (time.role == TimeRole::Heartbeat || time.role == TimeRole::Finished) &&
                              values.size() == sample.rows.size();
        double total = 0;
        for (const QString& value : values)
            total += static_cast<double>(millis(readTime(Cell::ofText(value), time.format, {}).value_or(now)));
        return std::tuple{!canBegin, time.role, total};
    };
    if (std::ranges::none_of(times, begins)) {
        if (const auto first = std::ranges::min_element(times, {}, earliness);
            first != times.end() && !std::get<0>(earliness(*first)))
            first->role = TimeRole::FirstSeen;
    }
    return times;
}

std::optional<ArrivalTime> proposeArrival(const Sample& log, const QString& named, Instant now)
{
    QList<TimeColumn> times = proposeTimes(log, now);
    times.removeIf([&](const TimeColumn& time) {
        const Column& column = *log.table.find(time.column);
        return named.isEmpty()
                   ? suggests(time.column, Sense::CopiedTime) || (!log.rows.isEmpty() && log.isMostlyNull(column))
                   : time.column != named;
    });
    if (times.size() > 1)
        times.removeIf([](const TimeColumn& time) { return !suggests(time.column, Sense::ArrivalTime); });
    if (times.size() != 1)
        return std::nullopt;
    return ArrivalTime{*log.table.find(times.first().column), times.first().format};
}

} // namespace ledgerdesk
