#include "core/backends/sql/counts.h"

#include "core/backends/sql/slice_builder.h"
#include "core/backends/sql/survey.h"
#include "core/base/lists.h"
#include "core/base/text.h"

namespace ledgerdesk {

namespace {

Filter withoutRange(Filter filter)
{
    filter.since.reset();
    filter.until.reset();
    return filter;
}

/// When the latest duplicate of a counted key came. It may be NULL in a row that is older than its column.
TimeTerm lastArrival(const LedgerSql& sql)
{
    const ArrivalTime& last = *sql.ledger().arrival;
    return {{"coalesce(" + sql.dialect().quote(last.column.name) + ", " + sql.firstSeen()->term.sql + ')',
             last.column.type},
            last.format};
}

/// The table whose rows stand for deliveries, and its columns that hold the last parts of the key, as text.
struct Log {
    QString table;
    QStringList key;
    QStringList ledgerKey;
    QString counted; ///< Which of its rows count.
    bool countsFirst = false;
};

Log logOf(const LedgerSql& sql, Instant now)
{
    const Dialect& dialect = sql.dialect();
    const Mapping& mapping = sql.ledger().mapping;
    const Duplicates& duplicates = mapping.duplicates;
    const QStringList ownKey = sql.keyTexts();
    if (duplicates.source == DuplicateSource::RepeatedRows)
        return {sql.table(), ownKey, ownKey, {}, true};
    if (duplicates.source == DuplicateSource::DuplicateState)
        return {sql.table(), ownKey, ownKey, sql.stateIsOneOf({State::Duplicate}, now), false};
    const QStringList logKey =
        textsOf(duplicates.logKey, [&](const QString& column) { return dialect.exact({dialect.quote(column)}); });
    return {dialect.table(duplicates.log), logKey, ownKey.last(logKey.size()), {}, duplicates.countsFirst};
}

/// The ledger's rows, beside those columns of the log's.
QString joinedWithLog(const LedgerSql& sql, const Log& log, const QString& columns, const QString& rest)
{
    QStringList joins;
    QStringList parts;
    for (qsizetype i = 0; i < log.key.size(); ++i) {
        parts << log.key[i] + " AS ld_key_" + QString::number(i);
        joins << "ld_log.ld_key_" + QString::number(i) + " = " + log.ledgerKey[i];
    }
    return QString("%1 JOIN (SELECT %2, %3 FROM %4 %5) ld_log ON %6")
        .arg(sql.table(), parts.join(", "), columns, log.table, rest, allOf(joins));
}

/// A row for each key that a log table mentions, or if it says when, for each delivery in the filter's range.
Grouping loggedDuplicates(const LedgerSql& sql, const Filter& filter, Instant now)
{
    const Ledger& ledger = sql.ledger();
    const Log log = logOf(sql, now);
    if (!ledger.arrival)
        return {.source = joinedWithLog(sql, log, "count(*) AS ld_count", "GROUP BY " + log.key.join(", ")),
                .where = sql.matches(filter, now),
                .duplicates = log.countsFirst ? "ld_count - 1" : "ld_count"};

    const TimeTerm stored{sql.dialect().term(ledger.arrival->column), ledger.arrival->format};
    const TimeTerm arrived{{"ld_arrived", stored.term.type}, stored.format};
    const QString place =
        log.countsFirst
            ? QString("row_number() OVER (PARTITION BY %1 ORDER BY %2)").arg(log.key.join(", "), sql.moment(stored).sql)
            : "2";
    // A key that is older than the trigger's log is no run of it. Nor is its first entry a duplicate: it may be an
    // undo.
    const QString isNewRun = allOf({"ld_place = 1", ledger.logSince ? sql.seenSince(*ledger.logSince) : QString()});
    return {.source = joinedWithLog(sql, log, stored.term.sql + " AS ld_arrived, " + place + " AS ld_place", {}),
            .where = allOf({sql.matches(withoutRange(filter), now), sql.inRange(arrived, filter)}),
            .rows = "sum(CASE WHEN " + isNewRun + " THEN 1 ELSE 0 END)",
            .duplicates = "CASE WHEN ld_place = 1 THEN 0 ELSE 1 END",
            .time = arrived};
}

/// The rows whose counter shows duplicates in the filter's range.
Grouping countedDuplicates(const LedgerSql& sql, const Filter& filter, Instant now)
{
    const std::optional<TimeTerm> time = sql.ledger().arrival ? std::optional(lastArrival(sql)) : std::nullopt;
    return {.source = sql.table(),
            .where = allOf({sql.counterDuplicates() + " > 0", sql.matches(time ? withoutRange(filter) : filter, now),
                            time ? sql.inRange(*time, filter) : QString()}),
            .duplicates = sql.counterDuplicates(),
            .time = time};
}

} // namespace

Result<std::optional<IdLayout>> readIdLayout(Connection& connection, const LedgerSql& sql, qint64 tailRows)
{
    const QString range = sql.ledger().table.rangeColumn();
    if (range.isEmpty())
        return std::nullopt;
    const Row row = TRY(connection.query(QString("SELECT (SELECT min(%1) FROM %2), (SELECT max(%1) FROM %2), "
                                                 "(SELECT %1 FROM %2 ORDER BY %1 DESC LIMIT 1 OFFSET %3)")
                                             .arg(sql.column(range).sql, sql.table(), QString::number(tailRows))))
                        .first();
    if (row[0].isNull())
        return std::nullopt;
    return IdLayout{{row[0].integer(), row[1].integer()},
                    row[2].isNull() ? std::nullopt : std::optional(row[2].integer())};
}

Result<Slice> countSlice(Connection& connection, const LedgerSql& sql, const CountQuery& query, Instant now)
{
    SliceBuilder builder(connection, sql, query, now);
    const QString ofItsTime =
        allOf({query.since ? sql.seenSince(*query.since) : QString(),
               query.notSince ? '(' + sql.seenSince(*query.notSince) + ") IS NOT TRUE" : QString()});
    SliceBuilder arrivals(connection, sql, query, now);
    const bool hasArrivals =
        sql.ledger().duplicateTiming() == DuplicateTiming::LastArrival && !query.scope.judgesClaims();
    // One snapshot, or a run that finished between the two reads would be counted twice or not at all.
    TRY(connection.transaction([&]() -> Result<> {
        TRY(builder.groupRuns(ofItsTime));
        if (hasArrivals) {
            Grouping grouping = countedDuplicates(sql, query.scope, now);
            grouping.where = allOf({sql.within({query.ids}), ofItsTime, grouping.where});
            TRY(arrivals.group(grouping));
        }
        return builder.readClaims(ofItsTime);
    }));
    Slice slice = builder.take();
    if (hasArrivals)
        slice.arrivals = std::make_shared<Slice>(arrivals.take());
    return slice;
}

Result<Slice> recountRows(Connection& connection, const LedgerSql& sql, const KnownClaims& claims, Duration grain,
                          Instant now)
{
    const CountQuery query{.grain = grain, .mostClaims = claims.ids.size() + claims.identities.size()};
    SliceBuilder builder(connection, sql, query, now);
    const QList<IdSpan> points = listOf(claims.ids, [](qint64 id) { return IdSpan{id, id}; });
    TRY(builder.readRows(claims.ids.isEmpty() ? hasIdentity(sql, claims.identities) : sql.within(points)));
    return builder.take();
}

Result<Slice> countLogged(Connection& connection, const LedgerSql& sql, const CountQuery& query, Instant now)
{
    const Ledger& ledger = sql.ledger();
    const DuplicateSource source = ledger.mapping.duplicates.source;
    const Log log = logOf(sql, now);
    Grouping grouping{.where = sql.matches(query.scope, now)};

    if (source == DuplicateSource::RepeatedRows) {
        // Every row of a key but its first is a duplicate, at its own time.
        QStringList columns = ledger.mapping.allColumns() << ledger.table.rangeColumn();
        columns.removeAll(QString());
        columns.removeDuplicates();
        grouping.source =
            QString("(SELECT %1, row_number() OVER (PARTITION BY %2 ORDER BY %3) AS ld_place FROM %4) ld_rows")
                .arg(sql.dialect().quoteAll(columns), log.key.join(", "),
                     textsOf(sql.order(), [](const Term& term) { return term.sql; }).join(", "), sql.table());
        grouping.where = allOf({grouping.where, "ld_place > 1", log.key.last() + " IS NOT NULL"});
        grouping.duplicates = "1";
    } else {
        grouping = loggedDuplicates(sql, query.scope, now);
    }
    SliceBuilder builder(connection, sql, query, now);
    TRY(builder.group(grouping));
    return builder.take();
}

Result<QList<Frequent>> mostDuplicated(Connection& connection, const LedgerSql& sql, const FrequentQuery& query,
                                       Instant now)
{
    const DuplicateSource source = sql.ledger().mapping.duplicates.source;
    if (source == DuplicateSource::None || source == DuplicateSource::IdGaps)
        return QList<Frequent>();
    const QStringList key = sql.keyTexts();
    QString rest;
    QString count;
    if (source == DuplicateSource::Counter) {
        count = sql.counterDuplicates();
        rest =
            sql.table() + " WHERE " + allOf({sql.within({query.ids}), countedDuplicates(sql, query.filter, now).where});
    } else {
        const Log log = logOf(sql, now);
        const bool isOwn = log.table == sql.table();
        const Grouping rows = isOwn ? Grouping{log.table, allOf({sql.matches(query.filter, now), log.counted})}
                                    : loggedDuplicates(sql, query.filter, now);
        const QString ownCount = log.countsFirst ? "count(*) - 1" : "count(*)";
        count = isOwn ? ownCount : "sum(" + rows.duplicates + ')';
        rest = rows.source + " WHERE " + allOf({sql.within({query.ids}), rows.where, key.last() + " IS NOT NULL"}) +
               " GROUP BY " + key.join(", ") + " HAVING " + count + " > 0";
    }
    return readFrequent(connection, sql.dialect().groupingPreamble(query.ids != IdSpan()), key, count, rest,
                        query.limit);
}

Result<> fillLoggedDuplicates(Connection& connection, const LedgerSql& sql, Runs& runs, Instant now)
{
    const Ledger& ledger = sql.ledger();
    const DuplicateSource source = ledger.mapping.duplicates.source;
    if (runs.isEmpty() || source == DuplicateSource::None || source == DuplicateSource::Counter ||
        source == DuplicateSource::IdGaps)
        return {};
    const Log log = logOf(sql, now);
    const QStringList keys = textsOf(runs, [&](const Run& run) { return sql.dialect().text(run.bareKey()); });
    QHash<QString, qint64> counts;
    for (const Row& row :
         TRY(connection.query(QString("SELECT %1, count(*) FROM %2 WHERE %3 GROUP BY %1")
                                  .arg(log.key.join(", "), log.table,
                                       allOf({log.key.last() + " IN (" + keys.join(", ") + ')', log.counted})))))
        counts[joinKey(row.first(log.key.size()))] = row.last().integer() - (log.countsFirst ? 1 : 0);
    for (Run& run : runs) {
        if (source != DuplicateSource::Trigger || run.firstSeen >= ledger.logSince)
            run.duplicates = counts.value(joinKey(run.keyCells.last(log.key.size())));
    }
    return {};
}

} // namespace ledgerdesk
