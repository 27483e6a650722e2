#include "core/backends/sql/postgres/postgres.h"

namespace ledgerdesk {

namespace {

constexpr qint64 placesInBlock = 65'536;

class PostgresDialect : public Dialect {
public:
    QString quote(const QString& name) const override { return '"' + QString(name).replace('"', "\"\"") + '"'; }

    Spelling spelling() const override { return {.hasDollarQuotes = true}; }

    // The E form reads the same whatever standard_conforming_strings says. No text can hold a NUL: written as an
    // escape it is an error, where a raw one would cut the statement short.
    QString text(const QString& value) const override
    {
        QString escaped = QString(value).replace('\'', "''");
        if (!value.contains('\\') && !value.contains(QChar::Null))
            return '\'' + escaped + '\'';
        return "E'" + escaped.replace('\\', "\\\\").replace(QChar::Null, "\\000") + '\'';
    }

    // A quoted literal takes on the type of whatever it meets.
    QString literal(ColumnType type, const Cell& cell) const override
    {
        if (cell.kind == Cell::Kind::Bytes)
            return "decode(" + text(cell.text) + ", 'hex')";
        if (cell.isNull() || (type == ColumnType::Integer && isNumber(cell.text)))
            return Dialect::literal(type, cell);
        return text(cell.text);
    }

    QString read(const Term& term) const override
    {
        // In UTC, so that two operators with different session zones see the same text.
        if (term.type == ColumnType::ZonedTime)
            return QString("CASE WHEN isfinite(%1) THEN (%1 AT TIME ZONE 'UTC')::text || '+00' ELSE %1::text END")
                .arg(term.sql);
        return term.type == ColumnType::Text ? "'.' || " + asText(term) : asText(term);
    }

    QString asText(const Term& term) const override
    {
        return term.type == ColumnType::Bytes ? "encode(" + term.sql + ", 'hex')" : '(' + term.sql + ")::text";
    }

    Term decoded(const Term& bytes) const override { return {"encode(" + bytes.sql + ", 'escape')", ColumnType::Text}; }
    QString exact(const Term& term) const override { return asText(term) + " COLLATE \"C\""; }
    QString trimmed(const QString& text) const override { return "btrim(" + text + R"(, E' \t\r\n'))"; }

    QString contains(const Term& term, const QString& part) const override
    {
        if (part.contains(QChar::Null))
            return anyOf({});
        // ILIKE is several times slower, and is needed only for the case of letters beyond ASCII.
        if (part.toLower() == part.toUpper())
            return asText(term) + " LIKE " + containsPattern(part);
        if (std::ranges::all_of(part, [](QChar c) { return c.unicode() < 0x80; }))
            return "lower((" + asText(term) + ") COLLATE \"C\") LIKE " + containsPattern(part.toLower());
        return asText(term) + " ILIKE " + containsPattern(part);
    }

    QString number(const Term& term) const override
    {
        if (term.type == ColumnType::Integer || term.type == ColumnType::Decimal || term.type == ColumnType::Float)
            return term.sql;
        return QString("CASE WHEN %1 ~ '^-?[0-9]{1,18}([.][0-9]+)?$' THEN %1::numeric END").arg(asText(term));
    }

    QString nowMillis() const override { return "floor(date_part('epoch', clock_timestamp()) * 1000)::bigint"; }

    QString textMillis(const Term& term) const override
    {
        return QString("floor(1000 * CASE WHEN %1 !~ '%2' THEN NULL WHEN %1 ~ ':.*[-+Z]' THEN extract(epoch FROM "
                       "%1::timestamptz) "
                       "ELSE extract(epoch FROM %1::timestamp) END)::bigint")
            .arg(asText(term), isoTimePattern());
    }

    QString timeMillis(const Term& term) const override { return "date_part('epoch', " + term.sql + ") * 1000"; }

    BucketSql timeBucket(const Term& term, qint64 seconds) const override
    {
        const QString group = QString("date_bin('%2 s', %1, 'epoch')").arg(term.sql, QString::number(seconds));
        return {group, "date_part('epoch', " + group + ')'};
    }

    BucketSql numberBucket(const QString& number, qint64 seconds, qint64 unitsPerSecond) const override
    {
        return Dialect::numberBucket('(' + number + ")::float8", seconds, unitsPerSecond);
    }

    Cell timeValue(ColumnType type, WallTime wall) const override
    {
        return Cell::ofText(Dialect::timeValue(type, wall).text + (type == ColumnType::ZonedTime ? "+00" : ""));
    }

    // Saying NULLS LAST where there can be none would keep an index from being used.
    QString descending(const Term& term) const override
    {
        return term.sql + (term.nullable ? " DESC NULLS LAST" : " DESC");
    }
    // The planner expects a group for every row, and would sort them all on disk. Ranges already keep two cores busy.
    QString groupingPreamble(bool oneOfMany) const override
    {
        return QString("SET LOCAL enable_sort = off; SET LOCAL work_mem = '32MB'; ") +
               (oneOfMany ? "SET LOCAL max_parallel_workers_per_gather = 0; " : "SET LOCAL parallel_tuple_cost = 0; ");
    }

    // The union hides the columns' statistics. Knowing that each row has a time of its own, the planner would expect a
    // group for each, and so would never let its workers share the grouping.
    QString withPlaces(const TableName& name) const override
    {
        return QString("(SELECT *, ctid FROM %1 UNION ALL SELECT *, ctid FROM %1 WHERE false) ld_placed")
            .arg(table(name));
    }

    QString placeBy(const QString& aggregate) const override
    {
        return QString("(%1(ctid)::text::point)[0]::bigint * %2 + (%1(ctid)::text::point)[1]::bigint")
            .arg(aggregate, QString::number(placesInBlock));
    }

    // The planner reads one range of places directly, or a list of them, but scans the table for one range or another.
    QString isAt(const TableName& in, const QList<IdSpan>& places) const override
    {
        const auto tid = [](qint64 place) {
            return QString("'(%1,%2)'").arg(place / placesInBlock).arg(place % placesInBlock);
        };
        const auto between = [&](IdSpan span) { return "ctid BETWEEN " + tid(span.low) + " AND " + tid(span.high); };
        if (places.size() == 1)
            return between(places.first());
        QStringList points;
        QString ranges;
        for (const IdSpan& span : places) {
            if (span.low == span.high)
                points << tid(span.low);
            else
                ranges += " || ARRAY(SELECT ctid FROM " + table(in) + " WHERE " + between(span) + ')';
        }
        return "ctid = ANY (ARRAY[" + points.join(", ") + "]::tid[]" + ranges + ')';
    }

    QString createIndex(const TableName& on, const QString& name, const Term& column) const override
    {
        const bool orders = column.type != ColumnType::Text && column.type != ColumnType::Uuid;
        return "CREATE INDEX CONCURRENTLY " + quote(name) + " ON " + table(on) + " (" +
               (orders ? descending(column) : column.sql) + ')';
    }

    QString createUniqueIndex(const TableName& on, const QString& name, const QStringList& columns) const override
    {
        return "CREATE UNIQUE INDEX CONCURRENTLY " + quote(name) + " ON " + table(on) + " (" + quoteAll(columns) + ')';
    }

    QString excludeNewRows(const TableName& in, const QString& /*condition*/) const override
    {
        return "LOCK TABLE " + table(in) + " IN SHARE ROW EXCLUSIVE MODE";
    }

    QString overridingClause() const override { return " OVERRIDING SYSTEM VALUE"; }
};

} // namespace

const Dialect& postgresDialect()
{
    static const PostgresDialect dialect;
    return dialect;
}

} // namespace ledgerdesk
