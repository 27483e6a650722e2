#pragma once

#include "core/base/result.h"
#include "core/base/time.h"
#include "core/model/address.h"
#include "core/model/state.h"
#include "core/model/table.h"

#include <QRegularExpression>

#include <functional>

namespace ledgerdesk {

/// The n8n whose executions make a ledger's claims.
struct N8nLink {
    Address address;         ///< Of n8n's own database.
    QString table;           ///< Its table of executions, where the database holds several instances.
    QString editor;          ///< The base of links to its editor.
    QString executionColumn; ///< Of the ledger. Found by name unless it is given, as is the next.
    QString workflowIdColumn;

    bool operator==(const N8nLink&) const = default;
};

/// A table in which a run's effect would show.
struct Related {
    QString name;
    QString table;
    QString column;
    QString from; ///< The ledger's column, or a path into it, whose value is looked for; by default its key.

    QString title() const { return name.isEmpty() ? table : name; }
    bool operator==(const Related&) const = default;
};

struct LinkTemplate {
    QString name;
    QString url; ///< With {key}, {column} or {column.member} for values.

    bool operator==(const LinkTemplate&) const = default;
};

/// What a workflow remembers.
enum class EntryKind {
    Cursor,
    Cache,
    Buffer,
    IdList,
    Trace,
    Counter,
    Value,
    Lock,
    IdMapping,
    DedupeHistory,
    DataTable
};
constexpr auto names(EntryKind)
{
    return std::array{"cursor", "cache", "buffer",  "id-list", "trace",     "counter",
                      "value",  "lock",  "mapping", "history", "data-table"};
}

/// Whether it is one of the entries of a key-value table.
constexpr bool isKeyValue(EntryKind kind)
{
    return kind <= EntryKind::Value;
}
QList<EntryKind> keyValueKinds();

/// What the ledger file says of the entries whose key and workflow match these patterns.
struct EntryRule {
    QString key;
    QString workflow;
    std::optional<EntryKind> kind;
    std::optional<Duration> ttl;
    qint64 fullAt = 0; ///< The number of items at which a buffer is processed.

    bool operator==(const EntryRule&) const = default;
};

/// What a ledger file says of the things around its ledger.
struct Integrations {
    std::optional<N8nLink> n8n;
    QList<Related> related;
    QList<LinkTemplate> links;
    QList<EntryRule> entries;
    std::optional<Duration> cacheTtl;
    std::optional<ReleaseBy> locksFreedBy;

    /// The ledger's columns that it names.
    QStringList ledgerColumns(const Table& table) const;
    bool needsWholeRows() const { return !related.isEmpty() || !links.isEmpty(); }
    bool operator==(const Integrations&) const = default;
};

/// What a name in a link or a `from` stands for: a column, and then the members that lead into its JSON. Empty for the
/// key.
QStringList pathOf(const QString& name, const Table& table);

/// Only http and https, and no value before the path, where it could change the host.
Result<> checkLinkTemplate(const QString& url);
/// With each value encoded. Empty if `valueOf` has none for some name.
QString fillLink(const QString& url, const std::function<QString(const QString&)>& valueOf);

} // namespace ledgerdesk
