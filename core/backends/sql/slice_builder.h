#pragma once

#include "core/backends/sql/connection.h"
#include "core/backends/sql/ledger_sql.h"
#include "core/store/surveyor.h"
#include "core/store/tallier.h"

namespace ledgerdesk {

/// What a grouped query counts, and from where.
struct Grouping {
    QString source;
    QString where;
    QString rows; ///< An aggregate. By default, all are counted.
    QString duplicates;
    std::optional<TimeTerm> time;     ///< By default, when each run was first seen.
    bool isOfRuns = false;            ///< Its source is the ledger itself.
    std::optional<TimeTerm> lastSign; ///< By which to judge whole groups of claims.
};

/// Builds one slice from grouped rows and single runs.
class SliceBuilder {
public:
    SliceBuilder(Connection& connection, const LedgerSql& sql, const CountQuery& query, Instant now);

    Result<> group(const Grouping& grouping);
    /// Groups the query's runs that also meet the condition.
    Result<> groupRuns(const QString& condition);
    /// After that, replaces the groups of claims by the rows themselves, unless they are many and long stuck.
    /// It is the last read of its snapshot.
    Result<> readClaims(const QString& condition);
    Result<> readRows(const QString& where);

    Slice take();

private:
    enum class Split { ByTime, ByWorkflow, ByBoth };

    Result<QList<Tally>> tallies(const Grouping& grouping, Split split);
    BucketSql bucketOf(const Grouping& grouping) const;
    /// Gives the group its age and the instant from which all of it is stuck, if its claims are alike in those.
    void judge(Tally& group, const Row& signs, const TimeTerm& lastSign) const;
    /// Keeps the buckets whose groups were all judged, and says which rows that leaves to be read.
    QString keepJudged(QList<Tally>& groups);
    void add(const Run& run);

    Connection& m_connection;
    const LedgerSql& m_sql;
    const CountQuery& m_query;
    Instant m_now;
    Slice m_slice;
    Tallier m_tallier;
    QMultiMap<Instant, Cell> m_claimBuckets; ///< As the server gave them.
    Runs m_unasked;
};

} // namespace ledgerdesk
