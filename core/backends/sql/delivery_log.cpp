#include "core/backends/sql/delivery_log.h"

#include "core/base/text.h"
#include "core/model/mapping_edits.h"

namespace ledgerdesk {

namespace {

constexpr int logFormat = 1;

TableName logNameOf(const Table& table)
{
    return companionOf(table.name, "log");
}

QStringList logKeyOf(const Mapping& mapping)
{
    int number = 0;
    return textsOf(mapping.key, [&](const QString&) { return "key_" + QString::number(++number); });
}

} // namespace

// One row of the log has a format and no key. Its time is the one from which the log is complete.
Result<std::optional<InstalledTrigger>> findTrigger(Connection& connection, const Table& table, const Mapping& mapping)
{
    const TableName log = logNameOf(table);
    if (!TRY(connection.catalogue().hasTrigger(connection, table, log.name)))
        return std::nullopt;
    const QStringList key = logKeyOf(mapping);
    const Result<QList<Row>> marks = connection.query(
        "SELECT logged_at, format FROM " + connection.dialect().table(log) + " WHERE format IS NOT NULL LIMIT 1");
    if (!marks && marks.error().kind == Error::Kind::Denied)
        return std::nullopt;
    const QList<Row> mark = TRY(marks);
    if (mark.isEmpty() || mark.first()[1].integer() > logFormat)
        return std::nullopt;
    return InstalledTrigger{{.source = DuplicateSource::Trigger, .countsFirst = true, .log = log, .logKey = key},
                            instantAt(mark.first()[0].integer())};
}

Result<TriggerWork> triggerStatements(Connection& connection, const Ledger& ledger, Action action, Instant cutoff)
{
    const Dialect& sql = connection.dialect();
    const TableName log = logNameOf(ledger.table);
    const QStringList key = logKeyOf(ledger.mapping);
    const bool installed = TRY(connection.catalogue().exists(connection, log));
    if (installed == (action == Action::InstallTrigger))
        return fail(Error::Kind::Refused, installed ? tr("The trigger's log, %1, is already there.").arg(log.text())
                                                    : tr("The trigger is not installed."));
    if (!installed && !workableSources(ledger.table, ledger.mapping).contains(DuplicateSource::Trigger))
        return fail(Error::Kind::Refused,
                    tr("The trigger counts inserts that lose, so it needs a table whose key is unique."));
    const DeliveryTrigger trigger = connection.catalogue().deliveryTrigger(ledger.table, ledger.mapping.key, log, key);
    if (action == Action::RemoveTrigger)
        return TriggerWork{trigger.remove + QStringList("DROP TABLE " + sql.table(log)), trigger.byHandOnly};
    if (action == Action::PruneLog) {
        const QString old = " logged_at < " + QString::number(millis(cutoff));
        return TriggerWork{{"DELETE FROM " + sql.table(log) + " WHERE format IS NULL AND" + old,
                            "UPDATE " + sql.table(log) + " SET logged_at = " + QString::number(millis(cutoff)) +
                                " WHERE format IS NOT NULL AND" + old}};
    }

    OwnTable own{.name = log, .indexed = key.last(), .privileges = "SELECT, UPDATE, DELETE"};
    for (const QString& column : key)
        own.fields << OwnTable::Field{column, OwnTable::Type::Text};
    own.fields << OwnTable::Field{"logged_at", OwnTable::Type::Integer}
               << OwnTable::Field{"format", OwnTable::Type::Integer};
    const Script script = TRY(connection.catalogue().createPrivate(connection, ledger.table, own));
    const QString mark = QString("INSERT INTO %1 (logged_at, format) VALUES (%2, %3)")
                             .arg(sql.table(log), sql.nowMillis(), QString::number(logFormat));
    return TriggerWork{script.required + trigger.install + QStringList(mark), trigger.byHandOnly};
}

} // namespace ledgerdesk
