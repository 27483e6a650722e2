#pragma once

#include "core/repair/version.h"
#include "core/store/store.h"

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

    std::optional<qsizetype> table; ///< Among the memory's. n8n's own entries have none, and are never changed.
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

/// Sets the kind, the size and the remark of an entry whose workflow, key, value and times are set.
void interpret(Entry& entry, const Surroundings& around, Instant now);

} // namespace ledgerdesk
