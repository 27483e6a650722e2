#include "core/state/ledger_and_memory.h"

#include "core/base/text.h"

namespace ledgerdesk {

QList<Ledger> LedgerAndMemory::audited() const
{
    return ledger ? QList{*ledger} + memory.repairable() : memory.repairable();
}

Result<> LedgerAndMemory::eachAuditPage(const AuditQuery& query, const std::stop_token& stop,
                                        const std::function<Result<>(Store&, const AuditEntries&)>& take) const
{
    Result<> own;
    for (const Ledger& table : audited()) {
        const std::unique_ptr<Store> store = makeStore(table, stop);
        Result<> read =
            eachAuditEntry(*store, query, [&](const AuditEntries& entries) { return take(*store, entries); });
        if (!read && read.error().kind != Error::Kind::Denied)
            return read;
        if (table.definition.holds == Holds::Runs)
            own = read;
    }
    return own;
}

Result<QStringList> LedgerAndMemory::keysIn(const QString& list) const
{
    const auto known = [&](const QStringList& keys) -> Result<QSet<QString>> {
        QSet<QString> found;
        for (const Ledger& table : audited())
            found += TRY(keySourceOf(*makeStore(table)).known(keys));
        return found;
    };
    return parseKeyList(list, {ledger ? ledger->mapping.key : QStringList(), known});
}

Result<Ledger> LedgerAndMemory::tableOfRepair(const QString& repair, const std::stop_token& stop) const
{
    const QList<Ledger> tables = audited();
    if (tables.isEmpty())
        return fail(Error::Kind::Refused, tr("There is no table here that ledgerdesk could have changed."));
    const auto found = std::ranges::find_if(tables, [&](const Ledger& table) {
        return !makeStore(table, stop)
                    ->audit({.repair = repair, .withImages = false, .limit = 1})
                    .value_or(AuditEntries())
                    .isEmpty();
    });
    return found == tables.end() ? tables.first() : *found;
}

Result<LedgerAndMemory> openWithMemory(const Definition& definition, const OpenOptions& options)
{
    const Result<Ledger> ledger = openLedger(definition, options);
    if (ledger)
        return discoverMemory(ledger->definition, options.stop).transform([&](const Memory& memory) {
            return LedgerAndMemory{*ledger, memory};
        });
    if (ledger.error().kind != Error::Kind::ChooseTable || !definition.table.name.isEmpty() ||
        TRY(listTables(definition.address, options.stop)).value(0).score > 0)
        return fail(ledger.error());
    const Memory memory = TRY(discoverMemory(definition, options.stop));
    if (memory.isEmpty())
        return fail(ledger.error());
    return LedgerAndMemory{std::nullopt, memory};
}

} // namespace ledgerdesk
