#include "core/backends/sql/engine/catalogue.h"

#include "core/base/text.h"

namespace ledgerdesk {

QString Catalogue::possibleNames(SqlSession& connection, const QString& name)
{
    QStringList literals;
    for (int dots = 0; dots <= name.count('.'); ++dots)
        literals << "lower(" + connection.dialect().text(name.section('.', dots)) + ')';
    return literals.join(", ");
}

QString Catalogue::columnList(const OwnTable& own, const QStringList& types)
{
    const QStringList columns = textsOf(own.fields, [&](const OwnTable::Field& field) {
        return field.name + ' ' + types.at(static_cast<int>(field.type));
    });
    return "\n  " + (columns + own.constraints).join(",\n  ");
}

Result<bool> Catalogue::anyRow(SqlSession& connection, const QString& query)
{
    return !TRY(connection.query(query)).isEmpty();
}

void Catalogue::addReference(QList<ForeignKey>& keys, bool startsKey, const ForeignKey& part)
{
    if (startsKey) {
        keys << part;
        return;
    }
    keys.last().columns << part.columns;
    keys.last().ledgerColumns << part.ledgerColumns;
}

} // namespace ledgerdesk
