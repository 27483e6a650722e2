#pragma once

#include <QStringList>

#include <optional>

namespace ledgerdesk {

enum class ColumnType { Text, Enum, Integer, Decimal, Float, Boolean, Json, Bytes, Uuid, ZonedTime, NaiveTime, Other };

struct Column {
    QString name;
    ColumnType type = ColumnType::Other;
    bool nullable = true;
    QString defaultSql;
    QStringList labels;     ///< An enum's values.
    bool generated = false; ///< Computed by the server, and never written.
    bool burnsIds = false;  ///< Filled from a counter of step one, which an insert that loses also advances.
    bool textIsUtc = false; ///< The engine's own "now", written as text, is always in UTC.
    bool hidden = false;    ///< The engine's own row number, which the user never declared.
    bool drifts = false;    ///< Worked out anew at each read, and so never quite the same twice.

    bool numbered = false; ///< The server gives it the next number if an insert leaves it out.

    bool operator==(const Column&) const = default;
};

struct TableName {
    QString schema; ///< Empty where the engine has none.
    QString name;

    QString text() const { return schema.isEmpty() ? name : schema + '.' + name; }
    bool operator==(const TableName&) const = default;
};

/// What the catalogue says about a table or view.
struct Table {
    TableName name;
    QList<Column> columns;
    QList<QStringList> uniqueKeys; ///< The primary key, if there is one, comes first.
    QStringList checks;            ///< The text of its check constraints.
    bool isView = false;
    bool hidesRows = false;      ///< Row-level security applies to this role.
    QString dataTable;           ///< Its name in n8n, if it holds the rows of a Data Table.
    bool hasFixedColumns = true; ///< Or only those that a sample of its rows had.
    bool takesImports = true;
    bool takesLogs = true;     ///< Duplicates can be recorded in another table, or by a trigger.
    bool belongsToN8n = false; ///< One of n8n's own, which ledgerdesk never changes.
    bool hasPlaces = false;    ///< Part of it can be read by where its rows are stored.

    qsizetype indexOf(const QString& column) const;
    const Column* find(const QString& column) const;
    /// The columns that tell any two rows apart; empty if none do.
    QStringList identity() const;
    /// An indexed integer column that is unique, by which the table can be read in ranges; or empty.
    QString rangeColumn() const;
    bool isUnique(const QStringList& among) const;
};

/// What the health checks need to know of a table beyond its columns.
struct TableFacts {
    std::optional<qint64> bytes;    ///< With its indexes.
    qint64 keyLength = 0;           ///< The most characters that the key's column takes; 0 if it has no limit.
    QString looseCollation;         ///< By which the key ignores case; empty if it does not.
    bool hasOtherUniqueKey = false; ///< A unique index on part of the rows, or on an expression, involves the key.
    // Statements that would mend each of those, where one can.
    QString widenKey;
    QString makeKeyExact;
    QString makeKeyUnique;
};

/// The start of the name of everything that ledgerdesk creates.
inline constexpr QStringView ownPrefix = u"ledgerdesk_";

/// The name of a table that ledgerdesk keeps beside a ledger, within every engine's limit on length.
TableName companionOf(const TableName& ledger, const QString& purpose);

} // namespace ledgerdesk
