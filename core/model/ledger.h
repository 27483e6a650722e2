#pragma once

#include "core/base/secrets.h"
#include "core/model/definition.h"
#include "core/model/filter.h"
#include "core/model/threshold.h"

namespace ledgerdesk {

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
    bool writerLocksAll = false; ///< While a repair writes, no worker can.
    bool readersOverlap = true;  ///< Two readers at once do the workers no harm.

    QString title() const;
    bool zoneIsGuessed() const { return mapping.hasNaiveTimes() && !definition.answers.storedZone; }
    bool isStuck(const Run& run, Instant now) const;
    /// The part of a filter that no query can apply.
    bool passesClaimTests(const Filter& filter, const Run& run, Instant now) const;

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

/// Whether a proposed mapping was made without knowing of some of these words.
bool missedWords(const Ledger& ledger, const QStringList& words);

/// The definition with the opened ledger's table and mapping written into it: what confirming a mapping saves.
Definition confirmed(const Ledger& ledger);

} // namespace ledgerdesk
