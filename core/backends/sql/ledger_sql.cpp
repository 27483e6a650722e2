#include "core/backends/sql/ledger_sql.h"

#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/stored_time.h"

namespace ledgerdesk {

namespace {

QString numberOf(State state)
{
    return QString::number(static_cast<int>(state));
}

bool isNative(ColumnType type)
{
    return type == ColumnType::ZonedTime || type == ColumnType::NaiveTime;
}

qint64 unitsPerSecond(const TimeColumn& time)
{
    return time.format == TimeFormat::EpochSeconds ? 1 : 1000;
}

/// Each way to read the text as that many parts, any of which may hold the separator itself.
QList<QStringList> splitsOf(const QString& key, int parts)
{
    constexpr qsizetype mostSplits = 200;
    if (parts == 1)
        return {QStringList(key)};
    QList<QStringList> splits;
    for (qsizetype at = key.indexOf(keySeparator); at >= 0 && splits.size() < mostSplits;
         at = key.indexOf(keySeparator, at + 1)) {
        for (const QStringList& rest : splitsOf(key.sliced(at + keySeparator.size()), parts - 1))
            splits << QStringList(key.first(at)) + rest;
    }
    return splits;
}

} // namespace

QString selectList(const QStringList& expressions)
{
    int number = 0;
    return textsOf(expressions, [&](const QString& sql) { return sql + " AS ld_" + QString::number(number++); })
        .join(", ");
}

QList<Term> LedgerSql::columns(const QStringList& names) const
{
    return listOf(names, [this](const QString& name) { return column(name); });
}

QString LedgerSql::condition(const StateRule& rule, Instant now) const
{
    if (rule.test == Test::Always)
        return allOf({});
    const Term term = column(rule.column);
    switch (rule.test) {
    case Test::In: {
        // The server lowers both sides, since engines differ on which letters have a case.
        const QStringList words =
            textsOf(rule.values, [&](const QString& word) { return "lower(" + m_sql.text(word.trimmed()) + ')'; });
        return "lower(" + m_sql.trimmed(m_sql.asText(term)) + ") IN (" + words.join(", ") + ')';
    }
    case Test::Null: return term.sql + " IS NULL";
    case Test::NotNull: return term.sql + " IS NOT NULL";
    case Test::Below:
    case Test::Above:
        return m_sql.number(term) + (rule.test == Test::Below ? " < " : " > ") +
               m_sql.literal(ColumnType::Decimal, Cell::ofText(rule.values.first()));
    default: {
        const TimeColumn& time = *m_ledger.mapping.time(rule.column);
        return moment(time).sql + (rule.test == Test::Past ? " < " : " >= ") + momentLiteral(time, now);
    }
    }
}

QString LedgerSql::state(Instant now) const
{
    const QList<StateRule>& rules = m_ledger.mapping.states;
    if (rules.isEmpty())
        return numberOf(State::Done);
    QString sql = "CASE";
    for (const StateRule& rule : rules)
        sql += " WHEN " + condition(rule, now) + " THEN " + numberOf(rule.state);
    sql += " ELSE " + numberOf(State::Other) + " END";

    // Nearly every row spells its word just as the leading rules do, and is spared the trimming and lowering.
    QString shortcuts;
    QStringList seen;
    for (const StateRule& rule : rules) {
        if (rule.test != Test::In || rule.column != rules.first().column)
            break;
        for (const QString& word : rule.values) {
            if (!seen.contains(word.trimmed(), Qt::CaseInsensitive))
                shortcuts += " WHEN " + m_sql.text(word) + " THEN " + numberOf(rule.state);
            seen << word.trimmed();
        }
    }
    return shortcuts.isEmpty()
               ? sql
               : "CASE " + m_sql.asText(column(rules.first().column)) + shortcuts + " ELSE " + sql + " END";
}

QStringList LedgerSql::stateInputs(Instant now) const
{
    QStringList inputs;
    for (const StateRule& rule : m_ledger.mapping.states) {
        if (rule.test != Test::Always)
            inputs << (rule.test == Test::In ? m_sql.asText(column(rule.column)) : '(' + condition(rule, now) + ')');
    }
    inputs.removeDuplicates();
    return inputs;
}

QString LedgerSql::stateIsOneOf(const QList<State>& states, Instant now) const
{
    return states.isEmpty() ? anyOf({}) : state(now) + " IN (" + textsOf(states, numberOf).join(", ") + ')';
}

QStringList LedgerSql::keyTexts() const
{
    return textsOf(columns(m_ledger.mapping.key), [&](const Term& part) { return m_sql.exact(part); });
}

QString LedgerSql::workflow() const
{
    const QString name = m_ledger.mapping.fields.value(Field::Workflow);
    return name.isEmpty() ? QString() : m_sql.exact(column(name));
}

QString LedgerSql::counterDuplicates() const
{
    const Duplicates& duplicates = m_ledger.mapping.duplicates;
    if (duplicates.source != DuplicateSource::Counter)
        return {};
    const Term counter = column(duplicates.counter);
    const QString count = counter.type == ColumnType::Integer ? counter.sql : m_sql.number(counter);
    return duplicates.countsFirst ? QString("CASE WHEN %1 > 1 THEN %1 - 1 ELSE 0 END").arg(count) : count;
}

Term LedgerSql::moment(const TimeColumn& time) const
{
    Term term = column(time.column);
    if (isNative(term.type))
        return term;
    if (!time.isEpoch())
        return {m_sql.textMillis(term), ColumnType::Integer};
    const QString number = m_sql.number(term);
    return number == term.sql ? term : Term{number, ColumnType::Decimal};
}

QString LedgerSql::momentLiteral(const TimeColumn& time, Instant instant) const
{
    const WallTime wall =
        std::clamp(clockOf(time.format, m_ledger.naiveZone).firstWallFrom(instant), earliestReadable, latestReadable);
    const ColumnType type = column(time.column).type;
    if (isNative(type))
        return m_sql.literal(type, m_sql.timeValue(type, wall));
    if (unitsPerSecond(time) == 1000)
        return QString::number(millis(wall));
    const qint64 fraction = millis(wall) % 1000;
    return QString::number(millis(wall) / 1000) +
           (fraction == 0 ? QString() : '.' + QString::number(fraction).rightJustified(3, '0'));
}

BucketSql LedgerSql::bucket(Duration grain) const
{
    const TimeColumn* time = m_ledger.mapping.firstSeen();
    return time ? bucket(*time, grain) : BucketSql{{}, "NULL"};
}

BucketSql LedgerSql::bucket(const TimeColumn& time, Duration grain) const
{
    const Term term = column(time.column);
    if (isNative(term.type))
        return m_sql.timeBucket(term, grain / 1s);
    return time.isEpoch() ? m_sql.numberBucket(m_sql.number(term), grain / 1s, unitsPerSecond(time))
                          : m_sql.textBucket(term, grain / 1s);
}

QString LedgerSql::secondsTaken(Instant now) const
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
                            // As a real, since the difference of two unsigned numbers may not be negative.
                            return QString("1e0 * (%1) - (%2)")
                                .arg(bucket(time, 1s).startSeconds, QString::number(offset / 1s));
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
    return "coalesce(" + ends.join(", ") + ", NULL) - " +
           firstOf(mapping.timeColumns(TimeRole::Claimed) << mapping.firstSeen()->column);
}

Instant LedgerSql::bucketAt(const Cell& startSeconds) const
{
    const std::optional<Instant> start = readTime(startSeconds, TimeFormat::EpochSeconds, {});
    if (!start)
        return undated;
    return clockOf(m_ledger.mapping.firstSeen()->format, m_ledger.naiveZone)
        .toInstant(WallTime(start->time_since_epoch()));
}

Instant LedgerSql::bucketOf(const Cell& moment, Duration grain) const
{
    const TimeColumn* time = m_ledger.mapping.firstSeen();
    if (!time)
        return undated;
    const TimeFormat epoch = unitsPerSecond(*time) == 1 ? TimeFormat::EpochSeconds : TimeFormat::EpochMillis;
    const TimeFormat format = isNative(column(time->column).type) ? TimeFormat::NaiveUtc : epoch;
    const std::optional<Instant> wall = readTime(moment, format, m_ledger.naiveZone);
    return wall ? bucketAt(Cell::ofInteger(wall->time_since_epoch() / grain * (grain / 1s))) : undated;
}

QString LedgerSql::seenSince(Instant instant) const
{
    const TimeColumn* time = m_ledger.mapping.firstSeen();
    return time ? moment(*time).sql + " >= " + momentLiteral(*time, instant) : anyOf({});
}

QString LedgerSql::hasKey(const QStringList& keys) const
{
    const QList<Term> parts = columns(m_ledger.mapping.key);
    QStringList alternatives(m_sql.isOneOf(parts.last(), keys));
    if (parts.size() == 1)
        return alternatives.first();
    // A composite key may also be typed whole, as it is shown.
    QMap<QStringList, QStringList> byOwner;
    const auto owners = static_cast<int>(parts.size()) - 1;
    for (const QString& key : keys) {
        for (const QStringList& split : splitsOf(key, owners + 1))
            byOwner[split.first(owners)] << split.last();
    }
    for (auto group = byOwner.cbegin(); group != byOwner.cend(); ++group) {
        QStringList conditions(m_sql.isOneOf(parts.last(), group.value()));
        for (const auto& [part, owner] : std::views::zip(parts, group.key()))
            conditions << anyOf({m_sql.isOneOf(part, {owner}), owner.isEmpty() ? part.sql + " IS NULL" : QString()});
        alternatives << allOf(conditions);
    }
    return anyOf(alternatives);
}

QString LedgerSql::matches(const Filter& filter, Instant now) const
{
    QStringList conditions;
    if (!filter.keys.isEmpty())
        conditions << hasKey(filter.keys);
    if (!filter.search.isEmpty())
        conditions << anyOf(textsOf(columns(m_ledger.mapping.key),
                                    [&](const Term& part) { return m_sql.contains(part, filter.search); }));
    if (filter.workflow) {
        const QString name = m_ledger.mapping.fields.value(Field::Workflow);
        const bool unnamed = filter.workflow->isEmpty();
        if (!name.isEmpty())
            conditions << anyOf(
                {m_sql.isOneOf(column(name), {*filter.workflow}), unnamed ? column(name).sql + " IS NULL" : QString()});
        else if (!unnamed)
            conditions << anyOf({});
    }
    if (const QString error = m_ledger.mapping.fields.value(Field::Error); !filter.error.isEmpty())
        conditions << (error.isEmpty() ? anyOf({}) : m_sql.isLike(column(error), filter.error.split(anyText)));
    if (filter.hasTimeRange()) {
        conditions << seenSince(filter.since.value_or(Instant()));
        conditions << "NOT (" + seenSince(filter.until.value_or(Instant(latestReadable.time_since_epoch()))) + ')';
    }
    QList<State> states = valuesOf<State>();
    if (states.removeIf([&](State state) { return !filter.admits(state); }) > 0)
        conditions << stateIsOneOf(states, now);
    return allOf(conditions);
}

QString LedgerSql::within(const QList<IdSpan>& spans) const
{
    const QString id = m_sql.quote(m_ledger.table.rangeColumn());
    QStringList points;
    QStringList alternatives;
    for (const IdSpan& span : spans) {
        if (span.low == span.high)
            points << QString::number(span.low);
        else
            alternatives << allOf({span.low == IdSpan().low ? QString() : id + " >= " + QString::number(span.low),
                                   span.high == IdSpan().high ? QString() : id + " <= " + QString::number(span.high)});
    }
    if (!points.isEmpty())
        alternatives << id + " IN (" + points.join(", ") + ')';
    return anyOf(alternatives);
}

bool LedgerSql::orderIsTotal() const
{
    return !m_ledger.table.identity().isEmpty();
}

QList<Term> LedgerSql::order() const
{
    QList<Term> terms;
    if (const TimeColumn* time = m_ledger.mapping.firstSeen())
        terms << moment(*time);
    if (const QString id = m_ledger.table.rangeColumn(); !id.isEmpty())
        return terms << column(id);
    for (const Term& term : columns(orderIsTotal() ? m_ledger.table.identity() : m_ledger.mapping.key)) {
        // An enum sorts by its place in one engine's ORDER BY, yet compares as text.
        const bool asItIs = orderIsTotal() && term.type != ColumnType::Enum;
        terms << (asItIs ? term : Term{"coalesce(" + m_sql.exact(term) + ", '')", ColumnType::Text, false});
    }
    return terms;
}

QString LedgerSql::orderBy(const QList<Term>& terms) const
{
    return " ORDER BY " + textsOf(terms, [&](const Term& term) { return m_sql.descending(term); }).join(", ");
}

// Only the first term can be NULL, and such rows come last.
QString LedgerSql::after(const QList<Term>& terms, const Row& values, bool inclusive) const
{
    const Term& first = terms.first();
    if (values.first().isNull())
        return allOf({first.sql + " IS NULL", after(terms.sliced(1), values.sliced(1), inclusive)});
    const QString value = m_sql.literal(first.type, values.first());
    const QString earlier =
        terms.size() == 1
            ? first.sql + (inclusive ? " <= " : " < ") + value
            : allOf({first.sql + " <= " + value,
                     anyOf({first.sql + " < " + value, after(terms.sliced(1), values.sliced(1), inclusive)})});
    return anyOf({earlier, first.nullable ? first.sql + " IS NULL" : QString()});
}

QString hasIdentity(const LedgerSql& sql, const QList<Row>& identities)
{
    return sql.dialect().isAmong(sql.columns(sql.ledger().identity()), identities);
}

QString hasKeyOf(const LedgerSql& sql, const QList<RunRef>& runs)
{
    QList<Row> keys = listOf(runs, &RunRef::keyCells);
    keys.removeIf([](const Row& key) { return key.last().isNull(); }); // Rows with no key have nothing in common.
    return sql.dialect().isAmong(sql.columns(sql.ledger().mapping.key), keys);
}

} // namespace ledgerdesk
