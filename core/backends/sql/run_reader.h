#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"
#include "core/store/run_maker.h"

namespace ledgerdesk {

/// Selects rows and turns them into runs.
class RunReader {
public:
    /// How much is read of each of how many rows.
    struct Extent {
        Detail detail = Detail::Brief;
        qint64 rows = 1;
    };

    /// Each run's position holds its values of `order`.
    RunReader(const LedgerSql& sql, Extent extent, Instant now, QList<Term> order = {},
              const QStringList& alsoColumns = {});

    /// Has claims' holders looked up, which they otherwise are not.
    RunReader& withHolders(Holders::Freshness freshness = Holders::Freshness::Recent);

    /// `tail` follows "SELECT ... FROM ".
    Result<> each(Connection& connection, const QString& tail, bool bounded,
                  const std::function<Result<>(Run&)>& take) const;
    Result<Runs> all(Connection& connection, const QString& tail) const;
    /// The tail that reads the first rows in the reader's order. It sorts bare columns, and leaves their conversion to
    /// text for the few rows that remain.
    QString first(const QString& where, qint64 limit, qint64 offset = 0) const;

private:
    Run runOf(Row& selected) const;

    const LedgerSql& m_sql;
    const Ledger& m_ledger;
    const Dialect& m_dialect;
    RunMaker m_maker;
    std::optional<Holders::Freshness> m_holders;
    QList<Term> m_order;
    QList<qsizetype> m_orderSources; ///< Where each is among the selected values.
    QString m_selectList;
    QList<qsizetype> m_selected; ///< Indexes into the table's columns.
    QList<qsizetype> m_limited;  ///< Those of them that may be cut.
    qint64 m_longest;
};

} // namespace ledgerdesk
