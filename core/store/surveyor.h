#pragma once

#include "core/model/figures.h"
#include "core/store/reader.h"

namespace ledgerdesk {

struct CountQuery {
    Filter scope;
    IdSpan ids;
    Duration grain = 1h;
    qint64 mostTallies = 0;               ///< Past this many, they are no longer split by workflow.
    qint64 mostClaims = 0;                ///< Past this many, stuck claims share tallies.
    std::optional<Instant> notSince;      ///< Leaves out runs first seen from then on, and keeps those with no time.
    std::optional<Instant> since;         ///< Leaves out all the others.
    bool expectsManyClaims = false;       ///< More than `mostClaims`. A wrong guess costs only time.
    std::function<void(double)> progress; ///< For a store that can tell how far one count has got.
};

/// With no ids, runs of this last stretch of time are tried first, since they are far fewer to sort or measure.
inline constexpr Duration lastWeek = 7 * 24h;

/// Done runs whose durations are wanted.
struct DurationQuery {
    QList<IdSpan> ids;
    QStringList exceptWorkflows;
    Filter filter;
    bool isFine = false;          ///< To three digits, and not only to the minute.
    std::optional<IdSpan> places; ///< Where a count has just found them.
};

/// Claims to look at again: by id, or by identity where there is no range column.
struct KnownClaims {
    QList<qint64> ids;
    QList<Row> identities;
};

/// Where the ids lie.
struct IdLayout {
    IdSpan all;
    std::optional<qint64> tailStart; ///< The id of the n-th newest row, if there are that many.
};

/// What to count the commonest of.
enum class Topic {
    Errors,       ///< The starts of failed runs' errors.
    Duplicates,   ///< Keys, by their duplicate deliveries.
    RepeatedWork, ///< Keys with several done rows, by those.
};

struct FrequentQuery {
    Topic topic = Topic::Errors;
    Filter filter;
    IdSpan ids;
    qint64 limit = 10;
};

inline constexpr int errorStartLength = 200;

/// Keys that are missing, padded or contain one of `parts`, and those that the rest asks for.
struct OddKeyQuery {
    enum class Case { Any, Upper, Lower };

    IdSpan ids;
    QStringList parts;
    Case usual = Case::Any; ///< Keys with a letter in the other case are odd.
    qint64 length = 0;      ///< So are keys of this length, unless it is 0.
    qint64 limit = 5000;
};

/// What only a table with indexes and a catalogue can tell.
class TableSurveyor {
public:
    virtual ~TableSurveyor() = default;

    /// Nothing if the ledger is empty or has no range column.
    virtual Result<std::optional<IdLayout>> idLayout(qint64 tailRows) = 0;

    /// Duplicates that are recorded outside the runs' own rows. A tally's `rows` are those that the record covers.
    virtual Result<Slice> countLoggedDuplicates(const CountQuery& query) = 0;
    /// Statements for the indexes that would spare a large ledger a scan for each page or key. They are never run.
    virtual Result<QStringList> helpfulIndexes() = 0;
    virtual Result<TableFacts> facts() = 0;
};

/// Counts and samples a ledger as a whole.
class Surveyor : public virtual Reader {
public:
    virtual Result<Slice> count(const CountQuery& query) = 0;
    /// One tally for each of these rows that is still there, in `claims` or `settled`.
    virtual Result<Slice> recount(const KnownClaims& claims, Duration grain) = 0;
    /// Each rounded up to the longest that it is counted with. Runs that waited for a repair are left out.
    virtual Result<DurationsByWorkflow> durations(const DurationQuery& query) = 0;
    /// The same, for the runs first seen from each of these instants until the next.
    virtual Result<QList<Durations>> durationsOverTime(const DurationQuery& query, const QList<Instant>& starts) = 0;
    /// Commonest first.
    virtual Result<QList<Frequent>> frequent(const FrequentQuery& query) = 0;
    /// Each key as its parts.
    virtual Result<QList<Row>> recentKeys(qint64 limit) = 0;
    virtual Result<QList<Row>> oddKeys(const OddKeyQuery& query) = 0;

    /// Null where the ledger is no such table. One that has a range column, or a log of duplicates, always is.
    virtual TableSurveyor* table() { return nullptr; }
};

} // namespace ledgerdesk
