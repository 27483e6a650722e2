#include "core/backends/sql/sqlite/gathering.h"
#include "core/backends/sql/sqlite/sqlite.h"

namespace ledgerdesk {

namespace {

// Any SQLite column can hold any type, so values carry their own kind and a column's type is only a hint.
class SqliteDialect : public Dialect {
public:
    // A name in double quotes that matches no column would silently become a string.
    QString quote(const QString& name) const override { return '`' + QString(name).replace('`', "``") + '`'; }

    QString text(const QString& value) const override
    {
        const QString quoted = '\'' + QString(value).replace('\'', "''") + '\'';
        return value.contains(QChar::Null) ? '(' + QString(quoted).replace(QChar::Null, "' || char(0) || '") + ')'
                                           : quoted;
    }

    QString literal(ColumnType type, const Cell& cell) const override
    {
        if (cell.kind != Cell::Kind::Number || !(cell.text.contains('.') || cell.text.contains('e')))
            return Dialect::literal(type, cell);
        return exactReal(cell);
    }

    QStringList typed(const Term& term, const QString& value) const override
    {
        QStringList spellings(text(value));
        if (isNumber(value) && term.type != ColumnType::Text)
            spellings << value;
        if (term.type == ColumnType::Bytes)
            spellings << Dialect::typed(term, value);
        return spellings;
    }

    QString read(const Term& term) const override { return term.sql; }
    // Only where it must, since substr() would turn a number into text, and end text at a NUL.
    QString readStart(const Term& term, qint64 characters) const override
    {
        return QString("CASE WHEN length(%1) > %2 THEN substr(%1, 1, %2) ELSE %1 END")
            .arg(term.sql, QString::number(characters));
    }
    void settle(ColumnType /*type*/, Cell& /*cell*/) const override {}

    QString asText(const Term& term) const override
    {
        if (term.type == ColumnType::Bytes)
            return QString("CASE typeof(%1) WHEN 'blob' THEN lower(hex(%1)) ELSE CAST(%1 AS TEXT) END").arg(term.sql);
        return term.type == ColumnType::Text ? term.sql : "CAST(" + term.sql + " AS TEXT)";
    }

    QString exact(const Term& term) const override { return asText(term) + " COLLATE BINARY"; }
    QString trimmed(const QString& text) const override { return "trim(" + text + ", char(32, 9, 10, 13))"; }
    QString contains(const Term& term, const QString& part) const override
    {
        // LIKE stops reading at a NUL, and folds the case of ASCII letters only.
        if (std::ranges::all_of(part, [](QChar c) { return c.unicode() > 0 && c.unicode() < 0x80; }))
            return asText(term) + " LIKE " + containsPattern(part);
        QString pattern;
        for (const char32_t code : part.toUcs4()) {
            const auto spelled = [](char32_t character) { return QString::fromUcs4(&character, 1); };
            const bool plain =
                QChar::toLower(code) == QChar::toUpper(code) && code != '*' && code != '?' && code != '[';
            pattern += plain
                           ? spelled(code)
                           : '[' + spelled(code) + spelled(QChar::toLower(code)) + spelled(QChar::toUpper(code)) + ']';
        }
        return part.contains(QChar::Null) ? anyOf({}) : asText(term) + " GLOB " + text('*' + pattern + '*');
    }

    QString number(const Term& term) const override
    {
        return QString("CASE WHEN %1 = CAST(%1 AS NUMERIC) THEN CAST(%1 AS NUMERIC) END").arg(term.sql);
    }

    QString length(const QString& text) const override { return "length(" + text + ')'; }
    QString nowMillis() const override { return millisOf("'now'"); }
    QString textMillis(const Term& term) const override { return ifDate(term, millisOf(term.sql)); }

    BucketSql textBucket(const Term& term, qint64 seconds) const override
    {
        const QString group = ifDate(term, "unixepoch(" + term.sql + ") / " + QString::number(seconds));
        return {group, group + " * " + QString::number(seconds)};
    }

    BucketSql numberBucket(const QString& number, qint64 seconds, qint64 unitsPerSecond) const override
    {
        const QString group = "CAST(" + number + " AS INTEGER) / " + QString::number(seconds * unitsPerSecond);
        return {group, group + " * " + QString::number(seconds)};
    }

    QString gathering() const override { return gatheringFunction; }
    QString greatest(const QStringList& values) const override { return "max(" + values.join(", ") + ')'; }

    QString lockingClause() const override { return {}; }
    QString excludeNewRows(const TableName& /*in*/, const QString& /*condition*/) const override { return {}; }
    // A column declared ON CONFLICT REPLACE would otherwise delete the other row.
    QString conflictClause() const override { return " OR ABORT"; }

private:
    static QString millisOf(const QString& time)
    {
        return "CAST(round((julianday(" + time + ") - 2440587.5) * 86400000) AS INTEGER)";
    }

    /// SQLite would also read a bare number, a bare time of day and the word "now".
    static QString ifDate(const Term& term, const QString& value)
    {
        return QString("CASE WHEN %1 BETWEEN '1971-' AND '9000-' THEN %2 END").arg(term.sql, value);
    }

    /// SQLite's reading of decimals can be off in the last bit. Scaling an integer by powers of two cannot.
    QString exactReal(const Cell& cell) const
    {
        const double real = cell.text.toDouble();
        if (real == 0 || std::isinf(real) || !isNumber(cell.text))
            return Dialect::literal(ColumnType::Float, cell);
        constexpr int mantissaBits = 53;
        constexpr int widestStep = 62;
        int exponent = 0;
        QString sql =
            QString::number(static_cast<qint64>(std::ldexp(std::frexp(real, &exponent), mantissaBits))) + " * 1.0";
        for (exponent -= mantissaBits; exponent != 0;) {
            const int step = std::clamp(exponent, -widestStep, widestStep);
            sql += (step > 0 ? " * " : " / ") + QString::number(qint64{1} << std::abs(step));
            exponent -= step;
        }
        return '(' + sql + ')';
    }
};

} // namespace

const Dialect& sqliteDialect()
{
    static const SqliteDialect dialect;
    return dialect;
}

} // namespace ledgerdesk
