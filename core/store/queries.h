#pragma once

#include "core/ledger/filter.h"
#include "core/ledger/run.h"
#include "core/ledger/tally.h"
#include "core/ledger/threshold.h"

#include <functional>

namespace ledgerdesk {

// What a store is asked, and what it answers.

/// How much of a row is read.
enum class Detail {
    Brief,   ///< What lists and rules need, with no payload and only the start of an error.
    Whole,   ///< Each value up to `longestValue`.
    Bounded, ///< The same, with that length shared out among the rows that are read at once. See eachUncut().
};

struct PageQuery {
    Filter filter;
    std::optional<Position> after;
    qint64 limit = 200;
    Detail detail = Detail::Brief;
    bool withDuplicates = true; ///< Also where that takes a second query.
    /// Hints from the summary, which turn a scan into a range read. No run outside them is returned.
    std::optional<QList<IdSpan>> within;
    std::optional<Instant> notBefore;
    bool afresh = false;                  ///< From nothing that a store may have kept.
    QStringList alsoColumns;              ///< Whose starts a brief read has too.
    std::function<void(const Run&)> take; ///< Is handed each run, in place of their being returned.
};

struct CountQuery {
    Filter scope;
    IdSpan ids;
    Duration grain = 1h;
    qint64 mostTallies = 0;               ///< Past this many, they are no longer split by workflow.
    qint64 mostClaims = 0;                ///< Past this many, stuck claims share tallies.
    std::optional<Instant> notSince;      ///< Leaves out runs first seen from then on, and keeps those with no time.
    std::function<void(double)> progress; ///< For a store that can tell how far one count has got.
};

/// Done runs whose durations are wanted.
struct DurationQuery {
    QList<IdSpan> ids;
    QStringList exceptWorkflows;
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

struct Frequent {
    QString text;
    qint64 count = 0;

    bool operator==(const Frequent&) const = default;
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

/// What is to be done with a run, which decides what else must be known of it.
enum class Purpose {
    Look,
    Rewrite, ///< Whether the audit can keep a copy of its row that would go back in.
    Delete,  ///< That, and whether the delete would reach another table.
    Restore, ///< Whether another table refers to its identity.
};

struct StandingsQuery {
    Detail detail = Detail::Brief;
    Purpose purpose = Purpose::Look;
    bool withSiblings = true;
};

/// A run as it stands now, among the other rows of its key.
struct Standing {
    Runs matches;        ///< The rows with its identity: none if it is gone, several if they cannot be told apart.
    Runs siblings;       ///< The other rows with its key.
    bool locked = false; ///< Someone else holds one of those rows.
    bool hasDependents = false; ///< See Purpose.
    QString whyNoUndo;          ///< Empty if a change to it could be taken back.
};

/// Which run, and nothing more.
struct RunRef {
    Row identity;
    Row keyCells;
};

inline RunRef refOf(const Run& run)
{
    return {run.identity, run.keyCells};
}

} // namespace ledgerdesk
