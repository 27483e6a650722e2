#include "core/workflow_data/audits.h"

#include "core/base/text.h"
#include "core/store/read_in_parts.h"
#include "core/store/store.h"

namespace ledgerdesk {

Result<> eachAuditPage(const OpenDatabase& database, const Opener& opener, const AuditQuery& query,
                       const std::function<Result<>(Reader&, const AuditEntries&)>& take)
{
    Result<> own;
    for (const Ledger& table : database.audited()) {
        const std::unique_ptr<Store> store = openStore(table, opener);
        Result<> read =
            eachAuditEntry(*store, query, [&](const AuditEntries& entries) { return take(*store, entries); });
        if (!read && read.error().kind != Error::Kind::Denied)
            return read;
        if (table.definition.holds == Holds::Runs)
            own = read;
    }
    return own;
}

Result<Ledger> tableOfRepair(const OpenDatabase& database, const Opener& opener, const QString& repair)
{
    const QList<Ledger> tables = database.audited();
    if (tables.isEmpty())
        return fail(Error::Kind::Refused, tr("There is no table here that ledgerdesk could have changed."));
    const auto found = std::ranges::find_if(tables, [&](const Ledger& table) {
        return !openStore(table, opener)
                    ->audit({.repair = repair, .withSnapshots = false, .limit = 1})
                    .value_or(AuditEntries())
                    .isEmpty();
    });
    return found == tables.end() ? tables.first() : *found;
}

} // namespace ledgerdesk
