#pragma once

#include "core/backends/sql/engine/dialect.h"
#include "core/store/reader.h"

namespace ledgerdesk {

/// An expression that holds a time, and how it is stored.
struct TimeTerm {
    Term term;
    TimeFormat format = TimeFormat::Zoned;
};

/// A mapping, as SQL expressions. In SQL, a row's state is decided here and nowhere else.
class LedgerSql {
public:
    LedgerSql(const Ledger& ledger, const Dialect& dialect, Holders& holders)
        : m_ledger(ledger), m_sql(dialect), m_holders(holders)
    {
    }

    const Ledger& ledger() const { return m_ledger; }
    const Dialect& dialect() const { return m_sql; }
    Holders& holders() const { return m_holders; }
    QString table() const { return m_sql.table(m_ledger.table.name); }
    Term column(const QString& name) const { return m_sql.term(*m_ledger.table.find(name)); }
    QList<Term> columns(const QStringList& names) const;

    /// The number of the row's State.
    QString state(Instant now) const;
    /// What state() is computed from. Grouping by these is much cheaper than grouping by it.
    QStringList stateInputs(Instant now) const;
    QString stateIsOneOf(const QList<State>& states, Instant now) const;
    /// The key's parts, as text that compares exactly.
    QStringList keyTexts() const;
    /// Empty if the ledger has no workflows, or no counter.
    QString workflow() const;
    QString counterDuplicates() const;

    /// A time column as something that orders by time.
    Term moment(const TimeColumn& time) const;
    Term moment(const TimeTerm& time) const;
    /// The latest of a claim's heartbeats, and NULL for any other run.
    QString latest(const Heartbeat& heartbeat, Instant now) const;
    std::optional<Instant> readLatest(const Heartbeat& heartbeat, Cell latest) const;

    /// A claim's last sign of life, where RunMaker would find just that and no running lease, and otherwise NULL.
    /// Absent if that takes more than the row's own times, or they are unlike each other.
    std::optional<TimeTerm> lastSign(Instant now) const;

    /// Absent if the ledger records no times.
    std::optional<TimeTerm> firstSeen() const;
    BucketSql bucket(const TimeTerm& time, Duration grain) const;
    /// True where that time is in the filter's range.
    QString inRange(const TimeTerm& time, const Filter& filter) const;
    /// As durationOf() has it, for a ledger that records a start and an end.
    QString millisTaken(Instant now) const;
    /// The bucket that a group's `startSeconds` stands for, and the one that a value of moment() falls in.
    Instant bucketAt(const Cell& startSeconds, TimeFormat format) const;
    Instant bucketOf(const Cell& moment, Duration grain) const;
    QString seenSince(Instant instant) const;

    /// All of the filter but Ledger::passesClaimTests and RowSearch::passes.
    QString matches(const Filter& filter, Instant now) const;
    QString within(const QList<IdSpan>& spans) const;
    /// Whether rows are found by their places, for want of ids.
    bool goesByPlaces() const { return m_ledger.table.hasPlaces && m_ledger.table.rangeColumn().isEmpty(); }
    QString isAt(const QList<IdSpan>& places) const { return m_sql.isAt(m_ledger.table.name, places); }
    /// What runs are ordered by, all descending: the time, then whatever tells them apart.
    QList<Term> order() const;
    bool orderIsTotal() const;
    QString orderBy(const QList<Term>& terms) const;
    /// True for rows that come after these values in that order, and for equal rows if `inclusive`.
    QString after(const QList<Term>& terms, const Row& values, bool inclusive) const;

private:
    QString condition(const Condition& rule, Instant now) const;
    QString stateByRules(Instant now) const;
    /// True for a row that a later one of its key follows.
    QString isEarlierRow() const;
    QString since(const TimeTerm& time, Instant instant) const;
    QString hasKey(const QStringList& keys) const;

    const Ledger& m_ledger;
    const Dialect& m_sql;
    Holders& m_holders;
};

/// Names each output, since ORDER BY would otherwise take a column's name for the text that was selected from it.
QString selectList(const QStringList& expressions);

QString hasIdentity(const LedgerSql& sql, const QList<Row>& identities);

/// True for the rows with the key of one of these runs.
QString hasKeyOf(const LedgerSql& sql, const QList<RunRef>& runs);

} // namespace ledgerdesk
