#include "core/backends/sql/survey.h"

#include "core/backends/sql/sampling.h"
#include "core/base/text.h"

#include <ranges>

namespace ledgerdesk {

Result<QList<Frequent>> readFrequent(Connection& connection, const QString& preamble, const QStringList& parts,
                                     const QString& count, const QString& source, qint64 limit)
{
    QList<Frequent> found;
    for (const Row& row :
         TRY(connection.query(preamble + "SELECT " + selectList(QStringList(count) + parts) + " FROM " + source +
                              " ORDER BY 1 DESC, 2 LIMIT " + QString::number(limit))))
        found << Frequent{joinKey(row.sliced(1)), qRound64(row.first().text.toDouble())};
    return found;
}

Result<QList<Frequent>> countErrors(Connection& connection, const LedgerSql& sql, const FrequentQuery& query,
                                    Instant now)
{
    const QString name = sql.ledger().mapping.fields.value(Field::Error);
    if (name.isEmpty())
        return QList<Frequent>();
    const Dialect& dialect = sql.dialect();
    const Term error = sql.column(name);
    const QString start = dialect.exact(
        {"substr(" + dialect.asText(error) + ", 1, " + QString::number(errorStartLength) + ')', ColumnType::Text});
    const QString where = allOf({sql.within({query.ids}), error.sql + " IS NOT NULL",
                                 sql.stateIsOneOf({State::Failed}, now), sql.matches(query.filter, now)});
    return readFrequent(connection, {}, {start}, "count(*)", sql.table() + " WHERE " + where + " GROUP BY " + start,
                        query.limit);
}

Result<QList<Frequent>> mostRepeated(Connection& connection, const LedgerSql& sql, const FrequentQuery& query,
                                     Instant now)
{
    const QStringList key = sql.keyTexts();
    const QString where =
        allOf({key.last() + " IS NOT NULL", sql.stateIsOneOf({State::Done}, now), sql.matches(query.filter, now)});
    return readFrequent(connection, {}, key, "count(*)",
                        sql.table() + " WHERE " + where + " GROUP BY " + key.join(", ") + " HAVING count(*) > 1",
                        query.limit);
}

Result<QList<Row>> readRecentKeys(Connection& connection, const LedgerSql& sql, qint64 limit)
{
    return connection.query("SELECT " + selectList(sql.keyTexts()) + " FROM " +
                            newestRows(sql.dialect(), sql.ledger().table, limit));
}

Result<QList<Row>> readOddKeys(Connection& connection, const LedgerSql& sql, const OddKeyQuery& query)
{
    const Dialect& dialect = sql.dialect();
    const Term key = sql.column(sql.ledger().mapping.key.last());
    const QString text = dialect.asText(key);
    const auto differs = [&](const QString& changed) {
        return dialect.exact({changed, ColumnType::Text}) + " <> " + dialect.exact(key);
    };
    QStringList tests{key.nullable ? key.sql + " IS NULL" : QString()};
    if (key.type == ColumnType::Text || key.type == ColumnType::Other) {
        tests << text + " = ''" << differs(dialect.trimmed(text));
        if (query.usual != OddKeyQuery::Case::Any)
            tests << differs((query.usual == OddKeyQuery::Case::Upper ? "upper(" : "lower(") + text + ')');
        for (const QString& part : query.parts) {
            const QString notUpper = query.usual == OddKeyQuery::Case::Lower ? part.toLower() : part;
            const QString usual = query.usual == OddKeyQuery::Case::Upper ? part.toUpper() : notUpper;
            if (part == usual) // Otherwise its case has given it away.
                tests << dialect.isLike(key, {{}, part, {}});
        }
        if (query.length > 0)
            tests << dialect.length(text) + " = " + QString::number(query.length);
    }
    return connection.query("SELECT " + selectList(sql.keyTexts()) + " FROM " + sql.table() + " WHERE " +
                            allOf({sql.within({query.ids}), anyOf(tests)}) + " LIMIT " + QString::number(query.limit));
}

} // namespace ledgerdesk
