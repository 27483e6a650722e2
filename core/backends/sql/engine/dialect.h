#pragma once

#include "core/base/time.h"
#include "core/model/cell.h"
#include "core/model/table.h"
#include "core/model/tally.h"

namespace ledgerdesk {

/// A SQL expression, and the type that decides how it is read and compared.
struct Term {
    QString sql;
    ColumnType type = ColumnType::Other;
    bool nullable = true;
};

/// How rows are grouped by time.
struct BucketSql {
    QString group;
    QString startSeconds; ///< Built from `group` alone, so that it is computed once for each group.
};

/// What the SQL that people write for an engine may hold.
struct Spelling {
    bool hasBackslashEscapes =
        false;                    ///< And then double quotes enclose text, # starts a comment, and @x is a variable.
    bool hasDollarQuotes = false; ///< And E'' strings.
};

/// How one engine spells SQL. No statement is prepared (that breaks behind poolers), so every name and value that
/// reaches SQL passes through quote() or literal().
class Dialect {
public:
    virtual ~Dialect() = default;

    virtual QString quote(const QString& name) const = 0;
    QString table(const TableName& name) const;
    QString quoteAll(const QStringList& names) const;
    /// A role as GRANT names it.
    virtual QString account(const QString& name) const { return quote(name); }
    Term term(const Column& column) const { return {quote(column.name), column.type, column.nullable}; }

    virtual QString text(const QString& value) const = 0;
    virtual QString literal(ColumnType type, const Cell& cell) const;
    /// The literal for a value that someone typed; empty if the type can hold no such value.
    virtual QStringList typed(const Term& term, const QString& value) const;
    /// True where the term is exactly one of the values, whatever its collation. Uses an index where there is one.
    QString isOneOf(const Term& term, const QStringList& values) const;
    /// True where the terms equal one of the rows, NULLs included.
    QString isAmong(const QList<Term>& terms, const QList<Row>& rows) const;

    /// Selects a value so that literal() writes the very same value back.
    /// Text comes with one character before it, since Qt would drop a byte-order mark at its start.
    virtual QString read(const Term& term) const = 0;
    /// The same for a value of up to that many characters. Of a longer one, it selects at least as many.
    virtual QString readStart(const Term& term, qint64 characters) const;
    /// Turns what those returned into that value.
    virtual void settle(ColumnType type, Cell& cell) const;
    virtual QString asText(const Term& term) const = 0;
    /// Bytes, with any text that they hold readable.
    virtual Term decoded(const Term& bytes) const { return {"CAST(" + bytes.sql + " AS TEXT)", ColumnType::Text}; }
    /// As text that groups and compares character by character.
    virtual QString exact(const Term& term) const = 0;
    /// Without padding.
    virtual QString trimmed(const QString& text) const = 0;
    virtual QString contains(const Term& term, const QString& part) const = 0;
    /// True where the term is these pieces, with any text between them.
    QString isLike(const Term& term, const QStringList& pieces) const;
    /// In characters.
    virtual QString length(const QString& text) const { return "char_length(" + text + ')'; }
    /// As a number; NULL if it is none.
    virtual QString number(const Term& term) const = 0;

    virtual QString nowMillis() const = 0;
    /// ISO 8601 text as milliseconds since 1970, less any offset that it names; NULL if it cannot be read.
    virtual QString textMillis(const Term& term) const = 0;
    /// The same for a column of a time type, with any fraction.
    virtual QString timeMillis(const Term& term) const { return textMillis(term); }
    virtual BucketSql textBucket(const Term& term, qint64 seconds) const;
    /// For a column of a time type.
    virtual BucketSql timeBucket(const Term& term, qint64 seconds) const;
    virtual BucketSql numberBucket(const QString& number, qint64 seconds, qint64 unitsPerSecond) const;
    virtual Cell timeValue(ColumnType type, WallTime wall) const;

    virtual QString descending(const Term& term) const { return term.sql + " DESC"; } ///< With NULLs last.
    /// Goes before a query that gathers many rows into few groups. `oneOfMany` if it reads one range of a larger count.
    virtual QString groupingPreamble(bool /*oneOfMany*/) const { return {}; }
    /// What to group by in place of that text of the term, where something else tells as much apart for less.
    virtual QString groupKey(const Term& /*term*/, const QString& text) const { return text; }
    /// Exact up to 2^53.
    virtual QString sum(const QString& number) const { return "sum(" + number + ')'; }
    /// Where GROUP BY must sort: an aggregate that does its work without. See sqlite/gathering.h. Or else empty.
    virtual QString gathering() const { return {}; }
    /// Of two or more, none of which is NULL.
    virtual QString greatest(const QStringList& values) const { return "greatest(" + values.join(", ") + ')'; }

    /// A table that has places, as the source of a query that groups its rows.
    virtual QString withPlaces(const TableName& name) const { return table(name); }
    /// In such a query, the "min" or "max" of a group's places, as a number.
    virtual QString placeBy(const QString& /*aggregate*/) const { return {}; }
    /// True for the rows at those places.
    virtual QString isAt(const TableName& /*in*/, const QList<IdSpan>& /*places*/) const { return {}; }

    /// Ends a SELECT that locks its rows and passes over those that others hold. Empty if the transaction locks them
    /// all.
    virtual QString lockingClause() const { return " FOR UPDATE SKIP LOCKED"; }
    /// In a transaction that holds Locks::Gaps: waits for uncommitted rows that meet the condition, and keeps out new
    /// ones.
    /// Empty if the transaction does that by itself.
    virtual QString excludeNewRows(const TableName& in, const QString& condition) const = 0;

    /// Without holding up the workers, where the engine can.
    virtual QString createIndex(const TableName& on, const QString& name, const Term& column) const;
    virtual QString createUniqueIndex(const TableName& on, const QString& name, const QStringList& columns) const;
    virtual Spelling spelling() const { return {}; }
    /// An insert, from its INTO on, that adds nothing if it conflicts, and says whether it did.
    virtual QString insertUnlessPresent(const QString& into) const
    {
        return "INSERT " + into + "\nON CONFLICT DO NOTHING RETURNING 1";
    }

    /// Follows INSERT or UPDATE, so that a conflict is an error whatever the table says.
    virtual QString conflictClause() const { return {}; }
    /// Lets an INSERT give values for columns that the server would fill.
    virtual QString overridingClause() const { return {}; }

protected:
    static bool isNumber(const QString& text);
    /// A LIKE pattern for ESCAPE '!'.
    QString likePattern(const QStringList& pieces) const;
    QString containsPattern(const QString& part) const { return likePattern({{}, part, {}}); }
    /// A regular expression for the dates and times that exist, so that casting one never fails.
    static QString isoTimePattern();
};

/// Joins conditions, each in parentheses. Empty ones are left out.
QString allOf(QStringList conditions);
QString anyOf(QStringList conditions);

} // namespace ledgerdesk
