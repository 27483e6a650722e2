#include "core/backends/sql/mysql/mysql.h"

namespace ledgerdesk {

namespace {

/// Any function whose result would pass max_allowed_packet gives NULL, with no error. In its place comes the value's
/// start after this mark, with which no hex, no JSON and nothing that read() makes of text begins.
constexpr char tooLongMark = '!';

bool mayOutgrowAPacket(ColumnType type)
{
    return type == ColumnType::Text || type == ColumnType::Json || type == ColumnType::Bytes;
}

class MysqlDialect : public Dialect {
public:
    QString quote(const QString& name) const override { return '`' + QString(name).replace('`', "``") + '`'; }

    Spelling spelling() const override { return {.hasBackslashEscapes = true}; }
    QString insertUnlessPresent(const QString& into) const override { return "INSERT IGNORE " + into; }

    QString account(const QString& name) const override
    {
        return quote(name.section('@', 0, -2)) + '@' + quote(name.section('@', -1));
    }

    // What a backslash means depends on the SQL mode; what hex means does not.
    QString text(const QString& value) const override
    {
        if (value.contains('\\') || value.contains(QChar::Null))
            return "_utf8mb4 X'" + QString::fromLatin1(value.toUtf8().toHex()) + '\'';
        return '\'' + QString(value).replace('\'', "''") + '\'';
    }

    QString read(const Term& term) const override
    {
        // A FLOAT prints only six digits unless it is widened first.
        if (term.type == ColumnType::Float)
            return "CAST(" + term.sql + " + 0e0 AS CHAR)";
        QString whole = term.type == ColumnType::Text ? "CONCAT('.', " + term.sql + ')' : asText(term);
        if (!mayOutgrowAPacket(term.type))
            return whole;
        const Term start{"LEFT(" + term.sql + ", 1000)", term.type};
        return "COALESCE(" + whole + ", CONCAT('" + tooLongMark + "', " + asText(start) + "))";
    }

    QString asText(const Term& term) const override
    {
        if (term.type == ColumnType::Bytes)
            return "LOWER(HEX(" + term.sql + "))";
        return "CAST(" + term.sql + (term.type == ColumnType::Boolean ? " + 0" : "") + " AS CHAR)";
    }

    Term decoded(const Term& bytes) const override
    {
        return {"CONVERT(" + bytes.sql + " USING latin1)", ColumnType::Text};
    }
    QString exact(const Term& term) const override { return "CAST(" + asText(term) + " AS BINARY)"; }

    QString trimmed(const QString& text) const override
    {
        return "TRIM(REPLACE(REPLACE(REPLACE(" + text +
               ", CHAR(9 USING utf8mb4), ' '), CHAR(10 USING utf8mb4), ' '), CHAR(13 USING utf8mb4), ' '))";
    }

    QString contains(const Term& term, const QString& part) const override
    {
        const QString value = part.toLower() == part.toUpper() ? asText(term) : "LOWER(" + asText(term) + ')';
        return value + " COLLATE utf8mb4_bin LIKE " + containsPattern(part.toLower());
    }

    QString number(const Term& term) const override
    {
        if (term.type == ColumnType::Integer || term.type == ColumnType::Decimal || term.type == ColumnType::Float)
            return term.sql;
        return QString("CASE WHEN %1 REGEXP '^-?[0-9]{1,18}([.][0-9]+)?$' THEN CAST(%1 AS DECIMAL(24, 6)) END")
            .arg(asText(term));
    }

    QString nowMillis() const override { return "FLOOR(UNIX_TIMESTAMP(SYSDATE(3)) * 1000)"; }

    QString textMillis(const Term& term) const override
    {
        return QString("CASE WHEN %1 REGEXP '%2' THEN TIMESTAMPDIFF(MICROSECOND, '1970-01-01', "
                       "REPLACE(REGEXP_SUBSTR(%1, '^.{10}(.[0-9:]+([.][0-9]{1,3})?)?'), 'T', ' ')) DIV 1000 - "
                       "CASE WHEN %3 <> '' THEN IF(LEFT(%3, 1) = '-', -60000, 60000) * "
                       "(SUBSTR(%3, 2, 2) * 60 + IF(LENGTH(%3) > 3, RIGHT(%3, 2), 0)) ELSE 0 END END")
            .arg(asText(term), isoTimePattern(), "REGEXP_SUBSTR(SUBSTR(" + asText(term) + ", 12), '[-+].*')");
    }

    QString timeMillis(const Term& term) const override
    {
        return term.type == ColumnType::ZonedTime
                   ? "UNIX_TIMESTAMP(" + term.sql + ") * 1e3"
                   : "TIMESTAMPDIFF(MICROSECOND, TIMESTAMP '1970-01-01 00:00:00', " + term.sql + ") / 1e3";
    }

    BucketSql timeBucket(const Term& term, qint64 seconds) const override
    {
        // A TIMESTAMP is stored as this very number, so reading it converts nothing. With a fraction it is a decimal,
        // which is slow to divide as one.
        const QString group = term.type == ColumnType::ZonedTime
                                  ? "FLOOR(UNIX_TIMESTAMP(" + term.sql + ") / " + QString::number(seconds) + "e0)"
                                  : "TIMESTAMPDIFF(SECOND, TIMESTAMP '1970-01-01 00:00:00', " + term.sql + ") DIV " +
                                        QString::number(seconds);
        return {group, group + " * " + QString::number(seconds)};
    }

    BucketSql numberBucket(const QString& number, qint64 seconds, qint64 unitsPerSecond) const override
    {
        const QString group = '(' + number + ") DIV " + QString::number(seconds * unitsPerSecond);
        return {group, group + " * " + QString::number(seconds)};
    }

    // With rows in no order of time, the usual 16 MB would send the groups to disk.
    QString groupingPreamble(bool /*oneOfMany*/) const override
    {
        return "SET tmp_table_size = 134217728, max_heap_table_size = 134217728; ";
    }

    // Hashing by a collation is slow, and so is adding decimals.
    QString groupKey(const Term& term, const QString& text) const override
    {
        return term.type == ColumnType::Text ? "CAST(" + term.sql + " AS BINARY)" : text;
    }
    QString sum(const QString& number) const override { return "sum((" + number + ") + 0e0)"; }

    QString excludeNewRows(const TableName& in, const QString& condition) const override
    {
        return "SELECT count(*) FROM " + table(in) + " WHERE " + condition + " FOR UPDATE";
    }

    void settle(ColumnType type, Cell& cell) const override
    {
        if (mayOutgrowAPacket(type) && cell.text.startsWith(tooLongMark)) {
            cell = {Cell::Kind::Cut, cell.text.sliced(1)};
            return;
        }
        Dialect::settle(type, cell);
        // The session runs in UTC, and says so nowhere in what it returns.
        if (type == ColumnType::ZonedTime && !cell.isNull())
            cell.text += 'Z';
    }

    QString literal(ColumnType type, const Cell& cell) const override
    {
        const bool marked = type == ColumnType::ZonedTime && cell.text.endsWith('Z');
        return marked ? text(cell.text.chopped(1)) : Dialect::literal(type, cell);
    }
};

} // namespace

const Dialect& mysqlDialect()
{
    static const MysqlDialect dialect;
    return dialect;
}

} // namespace ledgerdesk
