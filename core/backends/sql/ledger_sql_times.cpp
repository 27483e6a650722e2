#include "core/backends/sql/ledger_sql.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/stored_time.h"

// The part of LedgerSql that is about times.
namespace ledgerdesk {

namespace {

bool isNative(ColumnType type)
{
    return type == ColumnType::ZonedTime || type == ColumnType::NaiveTime;
}

/// The form that moment() gives a time that is not of a time type.
TimeFormat epochOfMoment(TimeFormat format)
{
    return unitsPerSecond(format) > 0 ? format : TimeFormat::EpochMillis;
}

/// A time as something that orders by time.
Term momentOf(const Dialect& sql, Term term, TimeFormat format)
{
    if (isNative(term.type))
        return term;
    const QString number = sql.number(term);
    if (unitsPerSecond(format) > 0)
        return number == term.sql ? term : Term{number, ColumnType::Decimal};
    if (format != TimeFormat::Mixed)
        return {sql.textMillis(term), ColumnType::Integer};
    QString millis = "CASE WHEN (" + number + ") IS NULL THEN " + sql.textMillis(term);
    for (const TimeFormat epoch : valuesOf<TimeFormat>()) {
        if (const qint64 units = unitsPerSecond(epoch); units > 0)
            millis +=
                QString(" WHEN (%1) < %2 THEN %3")
                    .arg(number, QString::number(epochSecondsLimit * static_cast<double>(units), 'e', 0),
                         units == 1 ? '(' + number + ") * 1000" : sql.numberBucket(number, 1, units / 1000).group);
    }
    return {millis + " END", ColumnType::Decimal};
}

} // namespace

Term LedgerSql::moment(const TimeColumn& time) const
{
    return momentOf(m_sql, column(time.column), time.format);
}

Term LedgerSql::moment(const TimeTerm& time) const
{
    return momentOf(m_sql, time.term, time.format);
}

QString LedgerSql::since(const TimeTerm& time, Instant instant) const
{
    const WallTime wall =
        std::clamp(clockOf(time.format, m_ledger.naiveZone).firstWallFrom(instant), earliestReadable, latestReadable);
    const QString atLeast = moment(time).sql + " >= ";
    if (const ColumnType type = time.term.type; isNative(type))
        return atLeast + m_sql.literal(type, m_sql.timeValue(type, wall));
    if (const qint64 units = unitsPerSecond(epochOfMoment(time.format));
        units >= 1000) // As digits, since it may not fit.
        return atLeast + QString::number(millis(wall)) + QString::number(units / 1000).sliced(1);
    const qint64 fraction = millis(wall) % 1000;
    return atLeast + QString::number(millis(wall) / 1000) +
           (fraction == 0 ? QString() : '.' + QString::number(fraction).rightJustified(3, '0'));
}

QString LedgerSql::inRange(const TimeTerm& time, const Filter& filter) const
{
    if (!filter.hasTimeRange())
        return {};
    return allOf({since(time, filter.since.value_or(Instant())),
                  "NOT (" + since(time, filter.until.value_or(Instant(latestReadable.time_since_epoch()))) + ')'});
}

std::optional<TimeTerm> LedgerSql::firstSeen() const
{
    const TimeColumn* time = m_ledger.mapping.firstSeen();
    return time ? std::optional(TimeTerm{column(time->column), time->format}) : std::nullopt;
}

QString LedgerSql::seenSince(Instant instant) const
{
    const std::optional<TimeTerm> time = firstSeen();
    return time ? since(*time, instant) : anyOf({});
}

BucketSql LedgerSql::bucket(const TimeTerm& time, Duration grain) const
{
    if (isNative(time.term.type))
        return m_sql.timeBucket(time.term, grain / 1s);
    if (time.format == TimeFormat::Mixed)
        return m_sql.numberBucket(moment(time).sql, grain / 1s, 1000);
    const qint64 units = unitsPerSecond(time.format);
    return units > 0 ? m_sql.numberBucket(m_sql.number(time.term), grain / 1s, units)
                     : m_sql.textBucket(time.term, grain / 1s);
}

Instant LedgerSql::bucketAt(const Cell& startSeconds, TimeFormat format) const
{
    const std::optional<Instant> start = readTime(startSeconds, TimeFormat::EpochSeconds, {});
    if (!start)
        return undated;
    return clockOf(format, m_ledger.naiveZone).toInstant(WallTime(start->time_since_epoch()));
}

Instant LedgerSql::bucketOf(const Cell& moment, Duration grain) const
{
    const TimeColumn* time = m_ledger.mapping.firstSeen();
    if (!time)
        return undated;

    const TimeFormat format = isNative(column(time->column).type) ? TimeFormat::NaiveUtc : epochOfMoment(time->format);
    const std::optional<Instant> wall = readTime(moment, format, m_ledger.naiveZone);
    return wall
               ? clockOf(time->format, m_ledger.naiveZone).toInstant(WallTime(wall->time_since_epoch() / grain * grain))
               : undated;
}

QString LedgerSql::millisTaken(Instant now) const
{
    const Mapping& mapping = m_ledger.mapping;
    const auto firstOf = [&](const QStringList& columns) {
        return "coalesce(" +
               (textsOf(columns,
                        [&](const QString& name) {
                            const TimeColumn& time = *mapping.time(name);
                            const Duration offset =
                                clockOf(time.format, m_ledger.naiveZone).toWall(now).time_since_epoch() -
                                now.time_since_epoch();
                            const Term term = moment(time);
                            const QString stored = isNative(term.type) ? m_sql.timeMillis(term) : term.sql;
                            const qint64 units =
                                isNative(term.type) ? 1000 : unitsPerSecond(epochOfMoment(time.format));
                            // As a real, since the difference of two unsigned numbers may not be negative.
                            return QString("1e3 * (%1) / %2 - (%3)")
                                .arg(stored, QString::number(units), QString::number(offset.count()));
                        })
                << "NULL")
                   .join(", ") +
               ')';
    };
    QStringList ends;
    if (const QStringList finished = mapping.timeColumns(TimeRole::Finished); !finished.isEmpty())
        ends << firstOf(finished);
    if (const QStringList updated = mapping.timeColumns(TimeRole::Updated); !updated.isEmpty()) {
        const QString duplicates = counterDuplicates();
        ends << (duplicates.isEmpty() ? firstOf(updated)
                                      : "CASE WHEN " + duplicates + " > 0 THEN NULL ELSE " + firstOf(updated) + " END");
    }
    return "round(coalesce(" + ends.join(", ") + ", NULL) - " +
           firstOf(mapping.timeColumns(TimeRole::Claimed) << mapping.firstSeen()->column) + ')';
}

QString LedgerSql::latest(const Heartbeat& heartbeat, Instant now) const
{
    const Table& other = *m_ledger.other(heartbeat.rows.table);
    const Term time = momentOf(m_sql, m_sql.term(*other.find(heartbeat.column)), heartbeat.format);
    QStringList selected{time.sql};
    QStringList matches;
    for (const auto& [theirs, ours] : heartbeat.rows.match.asKeyValueRange()) {
        const Term there = m_sql.term(*other.find(theirs));
        const Term own = column(ours);
        matches << QString("ld_beats.ld_%1 = %2")
                       .arg(QString::number(selected.size()), there.type == own.type ? own.sql : m_sql.asText(own));
        selected << (there.type == own.type ? there.sql : m_sql.asText(there));
    }
    return "CASE WHEN " + stateIsOneOf({State::Pending}, now) + " THEN (SELECT " +
           m_sql.read({"max(ld_beats.ld_0)", isNative(time.type) ? time.type : ColumnType::Decimal}) +
           " FROM (SELECT " + selectList(selected) + " FROM " + m_sql.table(other.name) + ") ld_beats WHERE " +
           allOf(matches) + ") END";
}

std::optional<Instant> LedgerSql::readLatest(const Heartbeat& heartbeat, Cell latest) const
{
    const ColumnType type = m_ledger.other(heartbeat.rows.table)->find(heartbeat.column)->type;
    if (isNative(type))
        m_sql.settle(type, latest);
    if (isNative(type) || unitsPerSecond(heartbeat.format) > 0)
        return readTime(latest, heartbeat.format, m_ledger.naiveZone);
    return readTime(latest, TimeFormat::EpochMillis, {}).transform([&](Instant wall) {
        return clockOf(heartbeat.format, m_ledger.naiveZone).toInstant(WallTime(wall.time_since_epoch()));
    });
}

std::optional<TimeTerm> LedgerSql::lastSign(Instant now) const
{
    const Mapping& mapping = m_ledger.mapping;
    std::optional<TimeTerm> sign;
    QStringList signs;
    QStringList isPlain;
    for (const TimeColumn& time : mapping.times) {
        if (time.role == TimeRole::Other || time.role == TimeRole::LastSeen)
            continue;
        const TimeTerm own{column(time.column), time.format};
        const bool isSign = time.role != TimeRole::Queued && time.role != TimeRole::Lease;
        // A server reads text more freely than readTime() does.
        const bool isText = !isNative(own.term.type) && unitsPerSecond(own.format) == 0;
        if (isText || !time.lasts.isEmpty() ||
            (isSign && sign && (sign->format != own.format || sign->term.type != own.term.type)))
            return std::nullopt;
        const bool mayLack = own.term.nullable && time.role != TimeRole::Claimed;
        const std::optional<Instant> until = time.role == TimeRole::Lease ? std::optional(now) : std::nullopt;
        isPlain << anyOf(
            {inRange(own, {.since = Instant(), .until = until}), mayLack ? own.term.sql + " IS NULL" : QString()});
        if (isSign) {
            sign = own;
            signs << moment(own).sql;
        }
    }
    if (!sign || !mapping.heartbeats.isEmpty() || m_holders.areLinked())
        return std::nullopt;
    const QStringList known =
        textsOf(signs, [&](const QString& one) { return "coalesce(" + one + ", " + signs.join(", ") + ')'; });
    sign->term = {"CASE WHEN " + allOf(isPlain) + " THEN " +
                      (signs.size() == 1 ? signs.first() : m_sql.greatest(known)) + " END",
                  moment(*sign).type};
    return sign;
}

} // namespace ledgerdesk
