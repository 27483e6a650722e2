#pragma once

#include "core/model/state.h"
#include "core/model/table.h"

#include <QMap>

#include <optional>

namespace ledgerdesk {

/// LastSeen is moved by duplicates, and so is no sign of life. Other is a time that a repair may set, and no more.
enum class TimeRole { FirstSeen, Claimed, Heartbeat, Updated, Finished, Lease, LastSeen, Other };
constexpr auto names(TimeRole)
{
    return std::array{"first-seen", "claimed", "heartbeat", "updated", "finished", "lease", "last-seen", "other"};
}

/// The first three hold for time columns and for ISO text alike. NaiveUtc is naive, with a schema that proves UTC.
enum class TimeFormat { Zoned, Naive, NaiveUtc, EpochSeconds, EpochMillis };
constexpr auto names(TimeFormat)
{
    return std::array{"zoned", "naive", "naive-utc", "epoch-seconds", "epoch-milliseconds"};
}

struct TimeColumn {
    QString column;
    TimeRole role = TimeRole::Other;
    TimeFormat format = TimeFormat::Zoned;

    bool isEpoch() const { return format == TimeFormat::EpochSeconds || format == TimeFormat::EpochMillis; }
    bool operator==(const TimeColumn&) const = default;
};

enum class Test { In, Null, NotNull, Below, Above, Past, Future, Always };
constexpr auto names(Test)
{
    return std::array{"in", "null", "not-null", "below", "above", "past", "future", "always"};
}

struct StateRule {
    State state = State::Other;
    Test test = Test::Always;
    QString column;
    QStringList values; ///< The words of In, whatever their case or padding; the number of Below and Above.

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

    bool operator==(const Duplicates&) const = default;
};

/// The ways in which a repair rewrites a row.
enum class Rewrite { Done, Failed, Queued, Unlock, Expire };
constexpr auto names(Rewrite)
{
    return std::array{"done", "failed", "queued", "unlock", "expire"};
}

struct Assignment {
    enum class Kind { Value, Null, Now };
    QString column;
    Kind kind = Kind::Value;
    QString value;

    bool operator==(const Assignment&) const = default;
};

constexpr auto names(Assignment::Kind)
{
    return std::array{"value", "null", "now"};
}

enum class Field { Workflow, Holder, Attempts, MaxAttempts, Result, Error };
constexpr auto names(Field)
{
    return std::array{"workflow", "holder", "attempts", "max_attempts", "result", "error"};
}

/// Which columns and values of a table mean what.
struct Mapping {
    QStringList key; ///< The last is the key proper; any before it say whose key it is.
    QMap<Field, QString> fields;
    QList<TimeColumn> times;
    QList<StateRule> states; ///< The first that matches wins. With none, a row's presence means done.
    Duplicates duplicates;
    QMap<Rewrite, QList<Assignment>> rewrites;

    /// The time by which runs are ordered, charted and filtered.
    const TimeColumn* firstSeen() const;
    const TimeColumn* time(const QString& column) const;
    QStringList timeColumns(TimeRole role) const;
    bool hasNaiveTimes() const;
    /// The column whose words the rules read, or empty.
    QString wordColumn() const;
    /// The columns whose change means that a run has moved: all that a repair's verdict rests on.
    QStringList versionColumns() const;
    /// The columns that duplicates move.
    QStringList tickingColumns() const;
    /// Every column of the ledger's own table that is named anywhere.
    QStringList allColumns() const;

    bool operator==(const Mapping&) const = default;
};

QString labelOf(DuplicateSource source);

/// How that release rewrites a row; nothing if it deletes it.
std::optional<Rewrite> rewriteFor(ReleaseBy method);

} // namespace ledgerdesk
