#pragma once

#include "core/base/names.h"
#include "core/base/secrets.h"
#include "core/ledger/address.h"
#include "core/ledger/filter.h"
#include "core/ledger/rules.h"
#include "core/ledger/stored_time.h"
#include "core/ledger/surroundings.h"

#include <QHash>

namespace ledgerdesk {

enum class Environment { Unspecified, Production, Staging, Development };
constexpr auto names(Environment)
{
    return std::array{"unspecified", "production", "staging", "development"};
}

/// What no schema can say.
struct Answers {
    std::optional<ReleaseBy> releaseBy;
    std::optional<Zone> storedZone;
    std::optional<Duration> stuckAfter;

    /// These answers, with `others` filling the gaps.
    Answers over(const Answers& others) const;
    bool operator==(const Answers&) const = default;
};

/// All that the user has said about a ledger; what a ledger file holds. The rest is discovered.
struct Definition {
    QString name;
    Environment environment = Environment::Unspecified;
    Address address;
    TableName table; ///< May be empty, or hold "schema.table" as its name.
    std::optional<Mapping> mapping;
    Answers answers;
    bool allowRepairs = true;
    bool useIdGaps = false;

    Answers given;         ///< Those of the answers that only the command line gave.
    QString contradiction; ///< Between those and what is on record. It bars repairs.

    QString file;                    ///< The ledger file that this came from, if any.
    QHash<QString, int> columnLines; ///< Where that file first names each column.

    Surroundings around;

    // For a table of state beside a ledger.
    Holds holds = Holds::Runs;
    QString valueColumn;    ///< Which goes by the name of its row's key.
    QStringList exceptKeys; ///< On Redis, the patterns of ledgers.

    /// Compares the given answers with those that `source` has on record.
    void checkGivenAgainst(const Answers& recorded, const QString& source);
    bool operator==(const Definition&) const = default;
};

/// An opened ledger: a definition with every gap filled. A plain value, which any thread may turn into a Store.
struct Ledger {
    Definition definition;
    Table table;
    Mapping mapping;
    Zone naiveZone; ///< A guess until `definition.answers` confirms it.
    Thresholds thresholds;
    QString timeExample;             ///< How this ledger writes times as text.
    std::optional<Instant> logSince; ///< From when the trigger's log is complete.
    /// The state words that the mapping was proposed from. Absent if the definition gave the mapping.
    std::optional<QStringList> proposedFrom;
    bool sawAllWords = true;  ///< Or only those of the newest rows.
    QString executionColumn;  ///< With n8n linked, where the holder's execution id is.
    QString workflowIdColumn; ///< And its workflow's id, if anywhere.
    bool encrypted = false;
    bool readersOverlap = true; ///< Two readers at once do the workers no harm.

    QString title() const;
    bool zoneIsGuessed() const { return mapping.hasNaiveTimes() && !definition.answers.storedZone; }
    bool isStuck(const Run& run, Instant now) const;
    /// The part of a filter that no query can apply.
    bool passesClaimTests(const Filter& filter, const Run& run, Instant now) const;
    Circumstances circumstances(Instant now) const;
    /// The columns that pick out one row: a unique key, or else the best there is.
    QStringList identity() const;
    /// Some of a row's cells, by name.
    Row cells(const Row& row, const QStringList& columns) const;
    /// Things that the reader of any figure from this ledger must know.
    QStringList cautions() const;

    /// Whether a column's values are masked whole.
    bool isSecret(const QString& column) const;
    /// A value as it may be shown or written out.
    QString shown(const QString& column, const Cell& cell, Secrets secrets) const;
    QString shown(const Run& run, Field field, Secrets secrets) const;
    /// A value of a row whose key proper is known, since the key of a state entry counts as its name.
    QString shown(const QString& key, const QString& column, const Cell& cell, Secrets secrets) const;
    /// "Stuck", the state's name, or an unknown word as it is stored.
    QString stateLabel(const Run& run, Instant now) const;
};

/// What ends a value that is shown though it was cut.
QString cutMark();

/// Checks that the mapping can be used on the table, and names what cannot, with its line if it came from a file.
Result<> checkMapping(const Definition& definition, const Mapping& mapping, const Table& table);

} // namespace ledgerdesk
