#include "core/backends/sql/engine/dialect.h"

#include "core/base/text.h"

#include <QMap>
#include <QRegularExpression>

namespace ledgerdesk {

namespace {

/// Nests by halves, since engines limit how deep an expression may be.
QString joinBalanced(const QStringList& conditions, const QString& word)
{
    constexpr qsizetype mostInARow = 32;
    if (conditions.size() == 1)
        return conditions.first();
    if (conditions.size() <= mostInARow)
        return '(' + conditions.join(')' + word + '(') + ')';
    const qsizetype half = conditions.size() / 2;
    return joinBalanced({joinBalanced(conditions.first(half), word), joinBalanced(conditions.sliced(half), word)},
                        word);
}

} // namespace

QString allOf(QStringList conditions)
{
    conditions.removeAll(QString());
    return conditions.isEmpty() ? "1 = 1" : joinBalanced(conditions, " AND ");
}

QString anyOf(QStringList conditions)
{
    conditions.removeAll(QString());
    return conditions.isEmpty() ? "1 = 0" : joinBalanced(conditions, " OR ");
}

QString Dialect::table(const TableName& name) const
{
    return name.schema.isEmpty() ? quote(name.name) : quote(name.schema) + '.' + quote(name.name);
}

QString Dialect::quoteAll(const QStringList& names) const
{
    return textsOf(names, [&](const QString& name) { return quote(name); }).join(", ");
}

bool Dialect::isNumber(const QString& text)
{
    static const QRegularExpression number(R"(\A-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?\z)");
    return number.match(text).hasMatch();
}

QString Dialect::literal(ColumnType type, const Cell& cell) const
{
    if (cell.isNull())
        return "NULL";
    if (cell.kind == Cell::Kind::Bytes)
        return "X'" + QString::fromLatin1(QByteArray::fromHex(cell.text.toLatin1()).toHex()) + '\'';
    const bool numeric = cell.kind == Cell::Kind::Number || type == ColumnType::Integer ||
                         type == ColumnType::Decimal || type == ColumnType::Float || type == ColumnType::Boolean;
    return numeric && isNumber(cell.text) ? cell.text : text(cell.text);
}

QStringList Dialect::typed(const Term& term, const QString& value) const
{
    static const QRegularExpression hex(R"(\A([0-9a-f]{2})*\z)");
    static const QRegularExpression uuid(R"(\A[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\z)");
    if (term.type == ColumnType::Bytes)
        return hex.match(value).hasMatch() ? QStringList(literal(term.type, {Cell::Kind::Bytes, value}))
                                           : QStringList();
    if (term.type == ColumnType::Integer || term.type == ColumnType::Decimal)
        return isNumber(value) ? QStringList(value) : QStringList();
    if (value.contains(QChar::Null) || (term.type == ColumnType::Uuid && !uuid.match(value).hasMatch()))
        return {};
    return {text(value)};
}

QString Dialect::isOneOf(const Term& term, const QStringList& values) const
{
    QStringList literals;
    QStringList texts;
    for (const QString& value : values) {
        const QStringList spellings = typed(term, value);
        literals << spellings;
        if (!spellings.isEmpty())
            texts << text(value);
    }
    if (texts.isEmpty())
        return anyOf({});
    const bool comparesDirectly = term.type == ColumnType::Text || term.type == ColumnType::Integer ||
                                  term.type == ColumnType::Decimal || term.type == ColumnType::Uuid ||
                                  term.type == ColumnType::Bytes;
    return allOf({comparesDirectly ? term.sql + " IN (" + literals.join(", ") + ')' : QString(),
                  exact(term) + " IN (" + texts.join(", ") + ')'});
}

QString Dialect::isAmong(const QList<Term>& terms, const QList<Row>& rows) const
{
    // Rows that differ only in their last value share one IN list, which every planner serves from an index.
    QMap<QString, QStringList> lists;
    QStringList alternatives;
    for (const Row& row : rows) {
        QStringList leading;
        for (qsizetype i = 0; i + 1 < terms.size(); ++i)
            leading << terms[i].sql + (row[i].isNull() ? " IS NULL" : " = " + literal(terms[i].type, row[i]));
        if (row.last().isNull())
            alternatives << (leading << terms.last().sql + " IS NULL").join(" AND ");
        else
            lists[(leading << terms.last().sql).join(" AND ")] << literal(terms.last().type, row.last());
    }
    alternatives.removeDuplicates(); // Rows that have no id yet all say the same, and a planner would scan for them.
    for (auto list = lists.cbegin(); list != lists.cend(); ++list)
        alternatives << list.key() + " IN (" + list.value().join(", ") + ')';
    return anyOf(alternatives);
}

QString Dialect::readStart(const Term& term, qint64 characters) const
{
    return "substr(" + read(term) + ", 1, " + QString::number(characters + 1) + ')';
}

void Dialect::settle(ColumnType type, Cell& cell) const
{
    if (type == ColumnType::Bytes && !cell.isNull())
        cell.kind = Cell::Kind::Bytes;
    if (type == ColumnType::Text)
        cell.text.remove(0, 1);
}

BucketSql Dialect::textBucket(const Term& term, qint64 seconds) const
{
    return numberBucket(textMillis(term), seconds, 1000);
}

BucketSql Dialect::timeBucket(const Term& term, qint64 seconds) const
{
    return textBucket(term, seconds);
}

BucketSql Dialect::numberBucket(const QString& number, qint64 seconds, qint64 unitsPerSecond) const
{
    const QString group = QString("floor((%1) / %2.0)").arg(number, QString::number(seconds * unitsPerSecond));
    return {group, group + " * " + QString::number(seconds)};
}

Cell Dialect::timeValue(ColumnType /*type*/, WallTime wall) const
{
    return Cell::ofText(fieldsOf(wall).toString("yyyy-MM-dd HH:mm:ss.zzz"));
}

QString Dialect::createIndex(const TableName& on, const QString& name, const Term& column) const
{
    return "CREATE INDEX " + quote(name) + " ON " + table(on) + " (" + column.sql + ')';
}

QString Dialect::createUniqueIndex(const TableName& on, const QString& name, const QStringList& columns) const
{
    return "CREATE UNIQUE INDEX " + quote(name) + " ON " + table(on) + " (" + quoteAll(columns) + ')';
}

QString Dialect::isLike(const Term& term, const QStringList& pieces) const
{
    return asText(term) + " LIKE " + likePattern(pieces);
}

QString Dialect::likePattern(const QStringList& pieces) const
{
    const auto escaped = [](QString piece) { return piece.replace('!', "!!").replace('%', "!%").replace('_', "!_"); };
    return text(textsOf(pieces, escaped).join('%')) + " ESCAPE '!'";
}

QString Dialect::isoTimePattern()
{
    return "^([1-9][0-9]{3}-((0[13578]|1[02])-31|(0[13-9]|1[0-2])-(29|30)|(0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8]))|"
           "([1-9][0-9](0[48]|[2468][048]|[13579][26])|2000)-02-29)"
           "([T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)? "
           "?(Z|[-+](0[0-9]|1[0-4])(:?[0-5][0-9])?)?)?$";
}

} // namespace ledgerdesk
