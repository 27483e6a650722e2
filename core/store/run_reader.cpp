#include "core/store/run_reader.h"

#include "core/base/text.h"

namespace ledgerdesk {

RunReader::RunReader(const LedgerSql& sql, Detail detail, Instant now, QList<Term> order)
    : m_sql(sql), m_ledger(sql.ledger()), m_dialect(sql.dialect()), m_order(std::move(order))
{
    const Table& table = m_ledger.table;
    const Mapping& mapping = m_ledger.mapping;
    const bool counted = mapping.duplicates.source == DuplicateSource::Counter;
    m_firstSeen = mapping.firstSeen() ? table.indexOf(mapping.firstSeen()->column) : -1;
    m_range = table.indexOf(table.rangeColumn());
    m_word = table.indexOf(mapping.wordColumn());
    m_counter = counted ? table.indexOf(mapping.duplicates.counter) : -1;
    for (const QString& column : m_ledger.identity())
        m_identity << table.indexOf(column);
    for (const QString& column : mapping.key)
        m_key << table.indexOf(column);
    for (const Field field : valuesOf<Field>())
        m_fields.at(static_cast<size_t>(field)) = table.indexOf(mapping.fields.value(field));
    for (const TimeColumn& time : mapping.times) {
        if (time.role != TimeRole::Other && time.role != TimeRole::LastSeen)
            m_times << Time{table.indexOf(time.column), time.role, time.format};
    }

    const QStringList exact =
        m_ledger.identity() + mapping.key + QStringList{table.rangeColumn(), mapping.fields.value(Field::Workflow)};
    const QStringList brief = exact + mapping.versionColumns() + mapping.tickingColumns() +
                              QStringList{mapping.fields.value(Field::MaxAttempts), mapping.fields.value(Field::Error)};
    QStringList expressions;
    for (qsizetype index = 0; index < table.columns.size(); ++index) {
        const Column& column = table.columns[index];
        if (detail == Detail::Brief && !brief.contains(column.name))
            continue;
        const QString value = m_dialect.read(m_dialect.term(column));
        const bool mayBeLong = column.type == ColumnType::Text || column.type == ColumnType::Json ||
                               column.type == ColumnType::Bytes || column.type == ColumnType::Other;
        const bool whole = detail == Detail::Whole || !mayBeLong || exact.contains(column.name) ||
                           mapping.versionColumns().contains(column.name);
        expressions << (whole ? value : "substr(" + value + ", 1, 400)");
        m_selected << index;
    }
    expressions << sql.state(now);
    for (const Term& term : m_order) {
        const QString value = m_dialect.read(term);
        if (!expressions.contains(value))
            expressions << value;
        m_orderSources << expressions.indexOf(value);
    }
    m_selectList = selectList(expressions);
}

Result<> RunReader::each(Connection& connection, const QString& tail, bool bounded,
                         const std::function<Result<>(Run&)>& take) const
{
    return connection.each("SELECT " + m_selectList + " FROM " + tail, bounded, [&](Row& selected) {
        Run run = runOf(selected);
        return take(run);
    });
}

Result<Runs> RunReader::all(Connection& connection, const QString& tail) const
{
    Runs runs;
    TRY(each(connection, tail, true, [&](Run& run) {
        runs << std::move(run);
        return Result<>();
    }));
    return runs;
}

QString RunReader::first(const QString& where, qint64 limit, qint64 offset) const
{
    QStringList columns = m_ledger.table.identity() +
                          textsOf(m_selected, [&](qsizetype index) { return m_ledger.table.columns[index].name; });
    columns.removeDuplicates();
    const QStringList named = textsOf(
        columns, [&](const QString& column) { return m_dialect.quote(column) + " AS " + m_dialect.quote(column); });
    const QString order = m_sql.orderBy(m_order);
    return "(SELECT " + named.join(", ") + " FROM " + m_sql.table() + " WHERE " + where + order + " LIMIT " +
           QString::number(limit) + " OFFSET " + QString::number(offset) + ") ld_first" + order;
}

Run RunReader::runOf(Row& selected) const
{
    Run run;
    for (qsizetype i = 0; i < m_order.size(); ++i) {
        run.position.values << selected[m_orderSources[i]];
        m_dialect.settle(m_order[i].type, run.position.values.last());
    }
    run.state = static_cast<State>(selected[m_selected.size()].integer());
    run.row.resize(m_ledger.table.columns.size());
    for (qsizetype i = 0; i < m_selected.size(); ++i) {
        Cell& cell = run.row[m_selected[i]];
        cell = std::move(selected[i]);
        m_dialect.settle(m_ledger.table.columns[m_selected[i]].type, cell);
    }

    static const Cell absent;
    const auto cell = [&](qsizetype index) -> const Cell& { return index < 0 ? absent : run.row.at(index); };
    const auto field = [&](Field which) -> const Cell& { return cell(m_fields.at(static_cast<size_t>(which))); };
    for (const qsizetype index : m_identity)
        run.identity << cell(index);
    for (const qsizetype index : m_key)
        run.keyCells << cell(index);
    run.id =
        m_range < 0 && run.state == State::Pending ? static_cast<qint64>(qHash(run.identity)) : cell(m_range).integer();
    run.storedState = cell(m_word).text;
    run.workflow = field(Field::Workflow).text;

    run.attemptsUsedUp = field(Field::MaxAttempts).integer() > 0 &&
                         field(Field::Attempts).integer() >= field(Field::MaxAttempts).integer();
    if (m_counter >= 0) {
        const qint64 count = qRound64(cell(m_counter).text.toDouble());
        run.duplicates = m_ledger.mapping.duplicates.countsFirst ? std::max<qint64>(count - 1, 0) : count;
    }
    readTimes(run);
    return run;
}

void RunReader::readTimes(Run& run) const
{
    bool recordsClaims = false;
    for (const Time& column : m_times) {
        const Cell& cell = run.row.at(column.index);
        const std::optional<Instant> time = readTime(cell, column.format, m_ledger.naiveZone);
        run.signs.unreadable |= !cell.isNull() && !time;
        if (column.index == m_firstSeen)
            run.firstSeen = time;
        if (column.role == TimeRole::Lease) {
            run.signs.leaseEnd = std::max(run.signs.leaseEnd, time);
            continue;
        }
        run.signs.lastSign = std::max(run.signs.lastSign, time);
        if (column.role == TimeRole::Claimed) {
            recordsClaims = true;
            run.claimed = std::max(run.claimed, time);
        }
        if (column.role == TimeRole::Finished)
            run.finished = std::max(run.finished, time);
    }
    // The row's own age says nothing about a claim that was taken later.
    if (recordsClaims && !run.claimed && !run.signs.leaseEnd)
        run.signs.lastSign.reset();
}

} // namespace ledgerdesk
