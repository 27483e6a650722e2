#pragma once

#include "core/model/version.h"

#include <functional>
#include <optional>

namespace ledgerdesk {

/// One thing that a workflow remembers.
struct Entry {
    EntryKind kind = EntryKind::Value;
    QString source; ///< Its table, or where in n8n it is.
    QString workflow;
    QString workflowId;
    QString key;
    QString value; ///< Unmasked. In a list of entries, a table's long values are left out.
    qint64 bytes = 0;
    std::optional<Instant> written;
    std::optional<Instant> expires;
    QString remark;     ///< How it stands. Never holds a secret.
    bool isCut = false; ///< Its value is too long to be read whole.
    bool alarming = false;
    bool holdsSecret = false; ///< In clear.

    std::optional<qsizetype>
        table; ///< Among the tables of entries. n8n's own entries have none, and are never changed.
    RunRef row;
    Version version{};
    TableName dataTable; ///< Where a Data Table's rows are.

    bool hasExpired(Instant now) const { return expires && *expires <= now; }
    /// Its key counts as its name.
    QString shownValue(Secrets secrets) const;
    /// Whether a list of ids, or a Remove Duplicates history, would take this value for one that it has seen.
    std::optional<bool> hasSeen(const QString& id) const;
};

using Entries = QList<Entry>;

QString labelOf(EntryKind kind);

/// A short text that changes whenever the entry does, by which a later command can say what was seen.
QString versionOf(const Entry& entry);

/// `seen` is its version, its whole value or a cursor's position.
bool isAsSeen(const Entry& entry, const QString& seen);

struct EntryOrder {
    enum class By { Kind, Workflow, Key, Age, Size, Remark };

    By by = By::Workflow;
    bool descending = false;
};

struct EntryQuery {
    std::optional<QString> workflow;
    QList<EntryKind> kinds; ///< Any of these; all if empty.
    QStringList keys;       ///< Exactly one of these. For a mapping, either of its ids.
    QString search;         ///< In the key, in either id of a mapping, or as an id that a list or a history has seen.
    QString source;
    qsizetype limit = std::numeric_limits<qsizetype>::max(); ///< The first in order, but locks before all others.
    EntryOrder order;
    /// Unless a key or a search narrows it, a mapping table gives only its newest rows and those that are mapped twice.
    bool everyMapping = false;
    std::function<bool(const Entry&, Instant now)> test;
};

struct EntryList {
    Entries entries;
    qint64 leftOut = 0;
    QStringList workflows; ///< Of every entry, matching or not.
    QStringList problems;  ///< Sources that could not be read.
    Instant now;
};

struct Purge {
    Duration olderThan = std::chrono::days(30);
    /// With neither of these, only traces and cache entries that have expired.
    QList<EntryKind> kinds;
    QStringList keys;
    std::optional<QString> workflow;
    QString source;
};

/// Refuses if one of the keys names the entries of several owners.
Result<> checkUnambiguous(const Entries& entries, const QStringList& keys);

} // namespace ledgerdesk
