#include "core/store/store.h"

#include "core/redis/redis_store.h"
#include "core/store/sql_store.h"

#include <QJsonValue>

namespace ledgerdesk {

std::unique_ptr<Store> makeStore(const Ledger& ledger, const std::stop_token& stop)
{
    std::unique_ptr<Store> store =
        ledger.definition.address.speaksSql()
            ? makeSqlStore(ledger, std::make_unique<Connection>(ledger.definition.address, Access::Read))
            : makeRedisStore(ledger);
    store->setStop(stop);
    return store;
}

Image imageOf(const Ledger& ledger, const Row& row)
{
    Image image;
    for (qsizetype i = 0; i < ledger.table.columns.size(); ++i) {
        const Column& column = ledger.table.columns[i];
        if (!column.hidden || ledger.identity().contains(column.name))
            image.insert(column.name, row[i]);
    }
    return image;
}

RunRef refOf(const Ledger& ledger, const Image& image)
{
    RunRef ref;
    for (const QString& column : ledger.identity())
        ref.identity << image.value(column);
    for (const QString& column : ledger.mapping.key)
        ref.keyCells << image.value(column);
    return ref;
}

QList<Assignment> assignmentsOf(const Ledger& ledger, const RepairHeader& header)
{
    return ledger.mapping.rewrites.value(*rewriteFor(header.action, header.releaseBy.value_or(ReleaseBy::Delete)));
}

AuditEntry auditEntryOf(const Ledger& ledger, const RepairHeader& header, const Edit& edit, const Run* before,
                        const Run* after, Instant now)
{
    const auto image = [&](const Run* run) { return run ? std::optional(imageOf(ledger, run->row)) : std::nullopt; };
    const Run& run = before ? *before : *after;
    return {header,        edit.number,  edit.undoesNumber, now,         run.key(),
            run.bareKey(), run.workflow, image(before),     image(after)};
}

QJsonObject shownImage(const Ledger& ledger, const Image& image, Secrets secrets)
{
    QJsonObject object;
    for (auto cell = image.cbegin(); cell != image.cend(); ++cell)
        object[cell.key()] =
            cell->isNull() ? QJsonValue()
                           : ledger.shown(image.value(ledger.mapping.key.last()).text, cell.key(), *cell, secrets);
    return object;
}

Result<> eachAuditEntry(Store& store, AuditQuery query, const std::function<Result<>(const AuditEntries&)>& take)
{
    query.limit = 5000;
    for (;;) {
        const AuditEntries entries = TRY(store.audit(query));
        TRY(take(entries));
        if (entries.size() < query.limit)
            return {};
        query.after = entries.last();
    }
}

} // namespace ledgerdesk
