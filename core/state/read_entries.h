#pragma once

#include "core/state/entry.h"
#include "core/state/memory.h"

#include <functional>
#include <optional>
#include <stop_token>

namespace ledgerdesk {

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
    QStringList troubles;  ///< Sources that could not be read.
    Instant now;
};

Result<EntryList> readEntries(const Memory& memory, const EntryQuery& query, const std::stop_token& stop = {});

/// The entry as it is now, with its whole value. Nothing if it has gone.
Result<std::optional<Entry>> readAgain(const Memory& memory, const Entry& entry, const std::stop_token& stop = {});

/// The ids of a mapping table that are in more than one of its rows, each with how many.
Result<QList<Frequent>> mappedTwice(const Ledger& mappings, const std::stop_token& stop);

} // namespace ledgerdesk
