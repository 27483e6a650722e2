#pragma once

#include "core/base/time.h"
#include "core/model/cell.h"
#include "core/model/rehearsal.h"
#include "core/model/state.h"
#include "core/model/table.h"

#include <QMap>

#include <optional>

namespace ledgerdesk {

/// LastSeen is moved by duplicates, and Queued comes before any claim, so neither is a sign of life. Unclear may be
/// one, and counts as one until that is settled. Other is a time that a repair may set, and no more.
enum class TimeRole { FirstSeen, Claimed, Heartbeat, Updated, Finished, Lease, LastSeen, Other, Queued, Unclear };
constexpr auto names(TimeRole)
{
    return std::array{"first-seen", "claimed",   "heartbeat", "updated", "finished",
                      "lease",      "last-seen", "other",     "queued",  "unclear"};
}

/// The first three hold for time columns and for ISO text alike. NaiveUtc is naive, with a schema that proves UTC.
/// Mixed is zoned text or an epoch in any unit, from row to row.
enum class TimeFormat { Zoned, Naive, NaiveUtc, EpochSeconds, EpochMillis, EpochMicros, EpochNanos, Mixed };
constexpr auto names(TimeFormat)
{
    return std::array{
        "zoned", "naive", "naive-utc", "epoch-seconds", "epoch-milliseconds", "epoch-microseconds", "epoch-nanoseconds",
        "mixed"};
}

/// 0 unless it is an epoch.
constexpr qint64 unitsPerSecond(TimeFormat format)
{
    return std::array<qint64, names(TimeFormat{}).size()>{0, 0, 0, 1, 1000, 1'000'000, 1'000'000'000, 0}.at(
        static_cast<size_t>(format));
}

enum class SpanUnit { Seconds, Milliseconds, Minutes };
constexpr auto names(SpanUnit)
{
    return std::array{"seconds", "milliseconds", "minutes"};
}

struct TimeColumn {
    QString column;
    TimeRole role = TimeRole::Other;
    TimeFormat format = TimeFormat::Zoned;
    QString lasts; ///< The column that says for how long a claim holds from this time, if any.
    SpanUnit lastsIn = SpanUnit::Seconds;

    bool isEpoch() const { return unitsPerSecond(format) > 0; }
    bool operator==(const TimeColumn&) const = default;
};

/// Blank is NULL or what stands in for it, such as 0 or {}. Filled is anything else.
enum class Test { In, Null, NotNull, Below, Above, Past, Future, Always, Blank, Filled };
constexpr auto names(Test)
{
    return std::array{"in", "null", "not-null", "below", "above", "past", "future", "always", "blank", "filled"};
}

/// What columns that take no NULL hold in its place.
const QStringList& blankTexts();
bool isBlank(const Cell& cell);

struct Condition {
    Test test = Test::Always;
    QString column;
    QStringList values; ///< The words of In, whatever their case or padding; the number of Below and Above.
    QString than;       ///< A column, in place of that number.

    bool operator==(const Condition&) const = default;
};

/// A state, the parts of a Condition, and any others that must hold as well.
struct StateRule {
    State state = State::Other;
    Test test = Test::Always;
    QString column;
    QStringList values;
    QString than;
    QList<Condition> also;

    QList<Condition> conditions() const { return QList{Condition{test, column, values, than}} + also; }
    bool needsAMark() const { return test == Test::NotNull || test == Test::Filled; }
    /// Whether it says what words of that column mean, whatever else the row holds.
    bool listsWordsOf(const QString& name) const { return test == Test::In && column == name && also.isEmpty(); }
    bool operator==(const StateRule&) const = default;
};

enum class DuplicateSource { None, Counter, RepeatedRows, DuplicateState, LogTable, IdGaps, Trigger };
constexpr auto names(DuplicateSource)
{
    return std::array{"none", "counter", "repeated-rows", "duplicate-state", "log-table", "id-gaps", "trigger"};
}

struct Duplicates {
    DuplicateSource source = DuplicateSource::None;
    QString counter;
    bool countsFirst = false; ///< The counter or log includes a key's first delivery.
    TableName log;
    QStringList logKey; ///< The log's columns that match the key's, from the last backwards.
    QString logTime;    ///< The log's column that says when a delivery arrived. By default it is looked for.

    bool operator==(const Duplicates&) const = default;
};

/// The time at which a duplicate is charted and checked: its key's first sighting, its own arrival, or the arrival of
/// its key's latest duplicate.
enum class DuplicateTiming { FirstSeen, Arrival, LastArrival };
constexpr auto names(DuplicateTiming)
{
    return std::array{"first-seen", "arrival", "last-arrival"};
}

/// The ways in which a repair rewrites a row.
enum class Rewrite { Done, Failed, Queued, Unlock, Expire };
constexpr auto names(Rewrite)
{
    return std::array{"done", "failed", "queued", "unlock", "expire"};
}

struct Assignment {
    enum class Kind { Value, Null, Now, IfNull, Add };
    QString column;
    Kind kind = Kind::Value;
    QString value;

    bool operator==(const Assignment&) const = default;
};

constexpr auto names(Assignment::Kind)
{
    return std::array{"value", "null", "now", "if_null", "add"};
}

enum class Field { Workflow, Holder, Attempts, MaxAttempts, Result, Error };
constexpr auto names(Field)
{
    return std::array{"workflow", "holder", "attempts", "max_attempts", "result", "error"};
}

/// The rows of another table that belong to a run.
struct OtherRows {
    QString table;
    QMap<QString, QString> match; ///< For a column of that table, the ledger's that it equals.

    bool operator==(const OtherRows&) const = default;
};

/// A sign of life that a worker gives in another table.
struct Heartbeat {
    OtherRows rows;
    QString column;
    TimeFormat format = TimeFormat::Zoned;

    bool operator==(const Heartbeat&) const = default;
};

/// What a release changes in another table.
struct AlsoReleased {
    OtherRows rows;
    QList<Assignment> assignments;

    bool operator==(const AlsoReleased&) const = default;
};

/// What a mapping rests on.
enum class Basis { Stated, Library, Guess, Worker };
constexpr auto names(Basis)
{
    return std::array{"stated", "library", "guess", "worker"};
}

/// For the id of a doubt, the name of the answer to it.
using Choices = QMap<QString, QString>;

/// Which columns and values of a table mean what.
struct Mapping {
    QStringList key; ///< The last is the key proper; any before it say whose key it is.
    QMap<Field, QString> fields;
    QList<TimeColumn> times;
    QList<StateRule> states; ///< The first that matches wins. With none, a row's presence means done.
    Duplicates duplicates;
    QMap<Rewrite, QList<Assignment>> rewrites;

    QStringList locks;      ///< A released run has NULL in each. If none is named, they are proposed.
    bool idleLock = false;  ///< A row that nobody holds counts as done, yet is free for its next turn.
    bool newestRow = false; ///< A key's newest row is its state. The others are history, and go when it is deleted.
    QList<Heartbeat> heartbeats;
    QList<AlsoReleased> also;
    QMap<Action, QString> refusals;       ///< Why that must not be done here.
    std::optional<Duration> retakenAfter; ///< From then on, a delivery takes a claim over with no release.

    Basis basis = Basis::Stated;
    QString library;
    Choices answered; ///< Those that the rest already takes account of.
    Rehearsal rehearsal;

    /// Whether it must account for all that the table holds. A worker's statements show only some of that.
    bool isOpenToDoubt() const { return basis == Basis::Guess || basis == Basis::Worker; }

    /// The time by which runs are ordered, charted and filtered.
    const TimeColumn* firstSeen() const;
    const TimeColumn* time(const QString& column) const;
    QStringList timeColumns(TimeRole role) const;
    bool hasNaiveTimes() const;
    /// Whether a done run shows how long it took.
    bool recordsDurations() const;
    /// The column whose words the rules read, or empty.
    QString wordColumn() const;
    /// The columns whose change means that a run has moved: all that a repair's verdict rests on.
    QStringList versionColumns() const;
    /// The columns that duplicates move.
    QStringList tickingColumns() const;
    /// Every column of the ledger's own table that is named anywhere.
    QStringList allColumns() const;
    /// The other tables that are named.
    QStringList otherTables() const;

    bool operator==(const Mapping&) const = default;
};

/// The state that the rules list this word under; Other if none does.
State stateOfWord(const Mapping& mapping, const QString& word);

QString labelOf(DuplicateSource source);
QString labelOf(DuplicateTiming timing);

/// How that release rewrites a row; nothing if it deletes it.
std::optional<Rewrite> rewriteFor(ReleaseBy method);

} // namespace ledgerdesk
