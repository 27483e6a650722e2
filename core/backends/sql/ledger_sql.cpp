#include "core/backends/sql/ledger_sql.h"

#include "core/backends/sql/row_tests.h"
#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/text.h"

namespace ledgerdesk {

namespace {

QString numberOf(State state)
{
    return QString::number(static_cast<int>(state));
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

QString LedgerSql::condition(const Condition& rule, Instant now) const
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
    case Test::Blank:
    case Test::Filled:
        return "coalesce(" + m_sql.trimmed(m_sql.asText(term)) +
               (rule.test == Test::Blank ? ", '') IN (" : ", '') NOT IN (") +
               textsOf(blankTexts(), [this](const QString& text) { return m_sql.text(text); }).join(", ") + ')';
    case Test::Below:
    case Test::Above:
        return m_sql.number(term) + (rule.test == Test::Below ? " < " : " > ") +
               (rule.than.isEmpty() ? m_sql.literal(ColumnType::Decimal, Cell::ofText(rule.values.first()))
                                    : m_sql.number(column(rule.than)));
    default: {
        const TimeColumn& time = *m_ledger.mapping.time(rule.column);
        const QString isAhead = since({term, time.format}, now);
        return rule.test == Test::Past ? "NOT (" + isAhead + ')' : isAhead;
    }
    }
}

// The inner tables show only names of our own, so that the others mean the outer row's, whatever that is called.
QString LedgerSql::isEarlierRow() const
{
    const QString range = m_ledger.table.rangeColumn();
    const QStringList key = listOf(columns(m_ledger.mapping.key), &Term::sql);
    const QString place = range.isEmpty() ? moment(*m_ledger.mapping.firstSeen()).sql : column(range).sql;
    if (!m_ledger.keyIsIndexed && !range.isEmpty()) // One pass, and not one for each row.
        return QString("(%1 IS NOT NULL AND %2 NOT IN (SELECT max(%2) FROM %3 GROUP BY %4))")
            .arg(key.last(), place, table(), key.join(", "));
    QStringList later{"ld_later.ld_0 > " + place};
    for (const auto& [index, part] : std::views::enumerate(key))
        later << QString("ld_later.ld_%1 = %2").arg(QString::number(index + 1), part);
    return "EXISTS (SELECT 1 FROM (SELECT " + selectList(QStringList(place) + key) + " FROM " + table() +
           ") ld_later WHERE " + allOf(later) + ')';
}

QString LedgerSql::state(Instant now) const
{
    if (!m_ledger.mapping.newestRow)
        return stateByRules(now);
    return "CASE WHEN " + isEarlierRow() + " THEN " + numberOf(State::Duplicate) + " ELSE " + stateByRules(now) +
           " END";
}

QString LedgerSql::stateByRules(Instant now) const
{
    const QList<StateRule>& rules = m_ledger.mapping.states;
    if (rules.isEmpty())
        return numberOf(State::Done);
    QString sql = "CASE";
    for (const StateRule& rule : rules)
        sql += " WHEN " +
               allOf(textsOf(rule.conditions(), [&](const Condition& part) { return condition(part, now); })) +
               " THEN " + numberOf(rule.state);
    sql += " ELSE " + numberOf(State::Other) + " END";

    // Nearly every row spells its word just as the leading rules do, and is spared the trimming and lowering.
    QString shortcuts;
    QStringList seen;
    for (const StateRule& rule : rules) {
        if (!rule.listsWordsOf(rules.first().column))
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
    QStringList inputs = m_ledger.mapping.newestRow ? QStringList(isEarlierRow()) : QStringList();
    for (const Condition& rule : listOf(m_ledger.mapping.states, &StateRule::conditions) | std::views::join) {
        if (rule.test != Test::Always)
            inputs << (rule.test == Test::In ? m_sql.groupKey(column(rule.column), m_sql.asText(column(rule.column)))
                                             : '(' + condition(rule, now) + ')');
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
    if (filter.found)
        conditions << hasIdentity(*this, *filter.found);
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
    if (filter.hasTimeRange())
        conditions << (firstSeen() ? inRange(*firstSeen(), filter) : anyOf({}));
    QList<State> states = valuesOf<State>();
    if (states.removeIf([&](State state) { return !filter.admits(state); }) > 0)
        conditions << stateIsOneOf(states, now);
    // Last, since it reads whole rows.
    return allOf(conditions << mayPassRowTests(m_sql, m_ledger, filter));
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
