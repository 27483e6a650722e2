#pragma once

#include "core/sql/connection.h"
#include "core/store/ledger_sql.h"

namespace ledgerdesk {

/// Selects rows and turns them into runs.
class RunReader {
public:
    /// Each run's position holds its values of `order`.
    RunReader(const LedgerSql& sql, Detail detail, Instant now, QList<Term> order = {});

    /// `tail` follows "SELECT ... FROM ".
    Result<> each(Connection& connection, const QString& tail, bool bounded,
                  const std::function<Result<>(Run&)>& take) const;
    Result<Runs> all(Connection& connection, const QString& tail) const;
    /// The tail that reads the first rows in the reader's order. It sorts bare columns, and leaves their conversion to
    /// text for the few rows that remain.
    QString first(const QString& where, qint64 limit, qint64 offset = 0) const;

private:
    struct Time {
        qsizetype index;
        TimeRole role;
        TimeFormat format;
    };
    Run runOf(Row& selected) const;
    void readTimes(Run& run) const;

    const LedgerSql& m_sql;
    const Ledger& m_ledger;
    const Dialect& m_dialect;
    QList<Term> m_order;
    QList<qsizetype> m_orderSources; ///< Where each is among the selected values.
    QString m_selectList;
    QList<qsizetype> m_selected; ///< Indexes into the table's columns, as are the rest.
    QList<qsizetype> m_identity;
    QList<qsizetype> m_key;
    QList<Time> m_times;
    std::array<qsizetype, names(Field{}).size()> m_fields{};
    qsizetype m_firstSeen;
    qsizetype m_range;
    qsizetype m_word;
    qsizetype m_counter;
};

} // namespace ledgerdesk
