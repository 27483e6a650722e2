#pragma once

#include "core/base/secrets.h"
#include "core/model/definition.h"
#include "core/model/doubt.h"
#include "core/model/filter.h"
#include "core/model/threshold.h"

namespace ledgerdesk {

/// A column, of the ledger or of its log, that says when duplicates arrived.
struct ArrivalTime {
    Column column;
    TimeFormat format = TimeFormat::Zoned;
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
    std::optional<ArrivalTime> arrival;
    QStringList knownWords;  ///< The state words that had been seen when it was opened.
    bool sawAllWords = true; ///< Or only those of the newest rows.
    Doubts doubts;
    QList<Row> sample;        ///< The rows that a guess has been held against.
    bool sawAllRows = true;   ///< Or only the newest, and some others.
    QList<Row> newest;        ///< With no ids, the identities of the newest runs at opening, newest first.
    QList<Table> others;      ///< The tables beside it, where a guess or the mapping needs them.
    QStringList locks;        ///< Those of the mapping, or else the proposed ones.
    bool keyIsIndexed = true; ///< Known only where the newest row decides.
    std::optional<Definition>
        profile;              ///< Of a library that the table resembles, though the mapping is not taken from it.
    QString executionColumn;  ///< With n8n linked, where the holder's execution id is.
    QString workflowIdColumn; ///< And its workflow's id, if anywhere.
    bool encrypted = false;
    bool writerLocksAll = false; ///< While a repair writes, no worker can.
    bool readersOverlap = true;  ///< Two readers at once do the workers no harm.

    QString title() const;
    /// Whether the mapping is made anew at each opening.
    bool isProposed() const { return !definition.mapping && mapping.basis == Basis::Guess; }
    /// Whether a doubt is open on which its figures rest.
    bool isUnsure() const { return std::ranges::any_of(doubts, &Doubt::marksFigures); }
    /// By its name, in the ledger's schema or with its own. Null if it is not among `others`.
    const Table* other(const QString& name) const;
    bool zoneIsGuessed() const { return mapping.hasNaiveTimes() && !definition.answers.storedZone; }
    DuplicateTiming duplicateTiming() const;
    bool isStuck(const Run& run, Instant now) const;
    /// The part of a filter that no query can apply.
    bool passesClaimTests(const Filter& filter, const Run& run, Instant now) const;

    /// The columns that pick out one row: a unique key, or else the best there is.
    QStringList identity() const;
    /// Some of a row's cells, by name.
    Row cells(const Row& row, const QStringList& columns) const;
    /// Things that the reader of any figure from this ledger must know.
    QStringList cautions() const;
    /// A sentence for each doubt on which the figures rest.
    QStringList whyUnsure() const;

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

/// Whether it was opened without knowing of some of these words, and they could matter.
bool missedWords(const Ledger& ledger, const QStringList& words);

/// The definition with the opened ledger's table and mapping written into it: what confirming a mapping saves.
Definition confirmed(const Ledger& ledger);

} // namespace ledgerdesk
