#include "core/backends/sql/durations.h"

#include "core/backends/sql/audit_table.h"

namespace ledgerdesk {

namespace {

/// What the milliseconds in `ld_1` are grouped by.
QString classOf(const Dialect& dialect, bool isFine)
{
    if (!isFine)
        return dialect.numberBucket("ld_1", quickRun.count(), 1).group;
    QString classes = "CASE";
    for (qint64 step = 1; step <= 1'000'000'000; step *= 10)
        classes += QString(" WHEN ld_1 < %1 THEN %2")
                       .arg(QString::number(step * 1000), dialect.numberBucket("ld_1", step, 1).startSeconds);
    return classes + " END";
}

/// The place of the last of these starts that a run was first seen at or after, found by halving.
QString placeAmong(const LedgerSql& sql, const QList<Instant>& starts, qsizetype low, qsizetype high)
{
    if (low == high)
        return QString::number(low);
    const qsizetype middle = (low + high + 1) / 2;
    return "CASE WHEN " + sql.seenSince(starts[middle]) + " THEN " + placeAmong(sql, starts, middle, high) + " ELSE " +
           placeAmong(sql, starts, low, middle - 1) + " END";
}

/// By the text of the expression `group`.
Result<DurationsByWorkflow> readBy(Connection& connection, const LedgerSql& sql, const DurationQuery& query,
                                   const QString& group, Instant now)
{
    const Dialect& dialect = sql.dialect();
    const Ledger& ledger = sql.ledger();
    const auto isNoneOf = [&](const QString& column, const QStringList& values) {
        return column.isEmpty() || values.isEmpty()
                   ? QString()
                   : '(' + dialect.isOneOf(sql.column(column), values) + ") IS NOT TRUE";
    };
    const QString workflowColumn = ledger.mapping.fields.value(Field::Workflow);
    const QString where = allOf({sql.within(query.ids), query.places ? sql.isAt({*query.places}) : QString(),
                                 sql.matches(query.filter, now), isNoneOf(workflowColumn, query.exceptWorkflows),
                                 !workflowColumn.isEmpty() && query.exceptWorkflows.contains(QString())
                                     ? sql.column(workflowColumn).sql + " IS NOT NULL"
                                     : QString(),
                                 sql.stateIsOneOf({State::Done}, now)});
    // A limit keeps the server from working each duration out anew wherever it is named.
    const QString once =
        query.isFine || query.places ? " LIMIT " + QString::number(std::numeric_limits<qint64>::max()) : QString();

    const auto read = [&](const QStringList& exceptKeys) -> Result<DurationsByWorkflow> {
        DurationsByWorkflow took;
        TRY(connection.each(dialect.groupingPreamble(false) + "SELECT ld_0, count(*), max(ld_1) FROM (SELECT " +
                                selectList({group, sql.millisTaken(now)}) + " FROM " + sql.table() + " WHERE " +
                                allOf({where, isNoneOf(ledger.mapping.key.last(), exceptKeys)}) + once +
                                ") ld_runs WHERE ld_1 BETWEEN 0 AND 1e12 GROUP BY ld_0, " +
                                classOf(dialect, query.isFine),
                            true, [&](const Row& row) {
                                took[row[0].text][Duration(qRound64(row[2].text.toDouble()))] += row[1].integer();
                                return Result<>();
                            }));
        return took;
    };
    DurationsByWorkflow took = TRY(read({}));
    if (std::ranges::all_of(took, [](const Durations& durations) { return durations.lastKey() <= quickRun; }))
        return took;
    // Older repairs, and those that this role cannot read, err on the long side.
    constexpr qint64 mostRepairs = 50'000;
    const QStringList repaired = AuditTable(connection, ledger.table, ledger.others).rewrittenKeys(mostRepairs);
    return repaired.isEmpty() ? took : read(repaired);
}

} // namespace

Result<DurationsByWorkflow> readDurations(Connection& connection, const LedgerSql& sql, const DurationQuery& query,
                                          Instant now)
{
    return readBy(connection, sql, query, sql.workflow().isEmpty() ? "''" : sql.workflow(), now);
}

Result<QList<Durations>> readDurationsOverTime(Connection& connection, const LedgerSql& sql, const DurationQuery& query,
                                               const QList<Instant>& starts, Instant now)
{
    DurationQuery dated = query;
    dated.filter.since = std::max(query.filter.since, std::optional(starts.first()));
    const DurationsByWorkflow byPlace =
        TRY(readBy(connection, sql, dated, placeAmong(sql, starts, 0, starts.size() - 1), now));
    QList<Durations> took(starts.size());
    for (const auto& [place, durations] : byPlace.asKeyValueRange())
        took[place.toLongLong()] = durations;
    return took;
}

} // namespace ledgerdesk
