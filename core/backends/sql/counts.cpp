#include "core/backends/sql/counts.h"

#include "core/backends/sql/run_reader.h"
#include "core/backends/sql/survey.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/store/tallier.h"

namespace ledgerdesk {

namespace {

/// What a grouped query counts, and from where.
struct Grouping {
    QString source;
    QString where;
    QString rows = "count(*)";
    QString duplicates;
    std::optional<TimeTerm> time; ///< By default, when each run was first seen.
};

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

/// Builds one slice from grouped rows and single runs.
class SliceBuilder {
public:
    SliceBuilder(Connection& connection, const LedgerSql& sql, const CountQuery& query, Instant now)
        : m_connection(connection), m_sql(sql), m_query(query), m_now(now), m_slice{.ids = query.ids, .countedAt = now},
          m_tallier(sql.ledger(), m_slice, query.mostClaims)
    {
    }

    Result<> group(const Grouping& grouping)
    {
        if (m_query.mostTallies > 0) {
            m_slice.settled = TRY(tallies(grouping, true, true, " LIMIT " + QString::number(m_query.mostTallies + 1)));
            if (m_slice.settled.size() <= m_query.mostTallies)
                return {};
        }
        m_slice.settled = TRY(tallies(grouping, true, false, {}));
        m_slice.byWorkflow = TRY(tallies(grouping, false, true, {}));
        return {};
    }

    /// Replaces the groups of pending rows by the rows themselves. It is the last read of its snapshot.
    Result<> readClaims(const QString& where)
    {
        const auto isPending = [](const Tally& tally) { return tally.state == State::Pending; };
        const auto groups = m_slice.settled | std::views::filter(isPending) | std::ranges::to<QList>();
        if (groups.isEmpty())
            return {};
        m_slice.settled.removeIf(isPending);
        if (m_slice.byWorkflow)
            m_slice.byWorkflow->removeIf(isPending);

        const bool ranged = !m_sql.ledger().table.rangeColumn().isEmpty();
        m_connection.endSnapshotWithNext();
        return readRows(allOf(
            {ranged ? m_sql.within(spansOf(groups)) : QString(), where, m_sql.stateIsOneOf({State::Pending}, m_now)}));
    }

    Result<> readRows(const QString& where)
    {
        // Where an open transaction holds up the workers, n8n is asked only after it.
        const bool defers = m_sql.holders().areLinked() && !m_sql.ledger().readersOverlap;
        RunReader reader(m_sql, {Detail::Brief}, m_now, m_sql.order().first(1));
        if (!defers)
            reader.withHolders();
        return reader.each(m_connection, m_sql.table() + " WHERE " + where, false, [&](const Run& run) {
            defers ? m_unasked.append(run) : add(run);
            return Result<>();
        });
    }

    Slice take()
    {
        m_sql.holders().lookUp(m_unasked, Holders::Freshness::Recent, m_connection.stop());
        for (const Run& run : std::as_const(m_unasked))
            add(run);
        m_slice.stateWords.removeDuplicates();
        m_slice.settled.squeeze();
        m_slice.claims.squeeze();
        return std::move(m_slice);
    }

private:
    void add(const Run& run) { m_tallier.add(run, m_sql.bucketOf(run.position.values.first(), m_query.grain)); }

    Result<QList<Tally>> tallies(const Grouping& grouping, bool byTime, bool byWorkflow, const QString& limit)
    {
        const Ledger& ledger = m_sql.ledger();
        const Dialect& dialect = m_sql.dialect();
        const std::optional<TimeTerm> time = grouping.time.or_else([&] { return m_sql.firstSeen(); });
        const BucketSql bucket = byTime && time ? m_sql.bucket(*time, m_query.grain) : BucketSql{{}, "NULL"};
        const QString workflow = byWorkflow ? m_sql.workflow() : QString();
        const QString word = ledger.mapping.wordColumn();
        const QString range = ledger.table.rangeColumn();
        const auto ofIds = [&](const QString& function) {
            return range.isEmpty() ? QString("0") : function + '(' + dialect.quote(range) + ')';
        };
        QStringList groups = QStringList{bucket.group, workflow} + m_sql.stateInputs(m_now);
        groups.removeAll(QString());

        const QString query =
            dialect.groupingPreamble(m_query.ids != IdSpan()) + "SELECT " +
            selectList({bucket.startSeconds, workflow.isEmpty() ? "NULL" : workflow, m_sql.state(m_now), grouping.rows,
                        grouping.duplicates.isEmpty() ? "0" : "sum(" + grouping.duplicates + ')', ofIds("min"),
                        ofIds("max"), word.isEmpty() ? "NULL" : dialect.asText(m_sql.column(word))}) +
            " FROM " + grouping.source + " WHERE " + grouping.where +
            (groups.isEmpty() ? QString() : " GROUP BY " + groups.join(", ")) + limit;
        QList<Tally> found;
        TRY(m_connection.each(query, true, [&](const Row& row) {
            // With no GROUP BY, even no rows make a group.
            if (groups.isEmpty() && row[3].integer() == 0 && row[4].integer() == 0)
                return Result<>();
            found << Tally{.bucket = time ? m_sql.bucketAt(row[0], time->format) : undated,
                           .rows = row[3].integer(),
                           .duplicates = qRound64(row[4].text.toDouble()),
                           .ids = {row[5].integer(), row[6].integer()},
                           .workflow = byWorkflow ? m_tallier.indexOf(row[1].text) : Tally::anyWorkflow,
                           .state = static_cast<State>(row[2].integer())};
            constexpr qsizetype mostWords = 100;
            const bool hasWord = !row[7].isNull() || (!word.isEmpty() && found.last().state == State::Other);
            if (hasWord && m_slice.stateWords.size() < mostWords && !m_slice.stateWords.contains(row[7].text))
                m_slice.stateWords << row[7].text;
            return Result<>();
        }));
        return found;
    }

    Connection& m_connection;
    const LedgerSql& m_sql;
    const CountQuery& m_query;
    Instant m_now;
    Slice m_slice;
    Tallier m_tallier;
    Runs m_unasked;
};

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
    const QString part = allOf({sql.within({query.ids}), query.since ? sql.seenSince(*query.since) : QString(),
                                query.notSince ? '(' + sql.seenSince(*query.notSince) + ") IS NOT TRUE" : QString()});
    SliceBuilder arrivals(connection, sql, query, now);
    const bool hasArrivals =
        sql.ledger().duplicateTiming() == DuplicateTiming::LastArrival && !query.scope.judgesClaims();
    // One snapshot, or a run that finished between the two reads would be counted twice or not at all.
    TRY(connection.transaction([&]() -> Result<> {
        TRY(builder.group({.source = sql.table(),
                           .where = allOf({part, sql.matches(query.scope, now)}),
                           .duplicates = sql.counterDuplicates()}));
        if (hasArrivals) {
            Grouping grouping = countedDuplicates(sql, query.scope, now);
            grouping.where = allOf({part, grouping.where});
            TRY(arrivals.group(grouping));
        }
        return builder.readClaims(allOf({part, sql.matches(query.scope, now)}));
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
