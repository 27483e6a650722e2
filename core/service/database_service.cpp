#include "core/service/database_service.h"

#include "core/health/health.h"
#include "core/repair/history.h"
#include "core/service/stores.h"
#include "core/store/read_in_parts.h"
#include "core/workflow_data/audits.h"
#include "core/workflow_data/entry_plans.h"
#include "core/workflow_data/read_entries.h"

namespace ledgerdesk {

Result<EntryList> DatabaseService::entries(const EntryQuery& query) const
{
    return readEntries(database.workflowData, query, openerWith(stop));
}

Result<std::optional<Entry>> DatabaseService::entry(const Entry& listed) const
{
    return readAgain(database.workflowData, listed, openerWith(stop));
}

Result<Entries> DatabaseService::purgeable(const Purge& purge) const
{
    return findPurgeable(database.workflowData, purge, openerWith(stop));
}

Result<Health> DatabaseService::health() const
{
    return checkHealth(database.workflowData, openerWith(stop));
}

Result<> DatabaseService::eachRepair(const AuditQuery& query,
                                     const std::function<void(const Ledger&, const History&)>& take) const
{
    return eachAuditPage(database, openerWith(stop), query, [&](Reader& table, const AuditEntries& page) -> Result<> {
        take(table.ledger(), TRY(withSinceThen(table, page)));
        return {};
    });
}

Result<Ledger> DatabaseService::tableRepairedBy(const QString& repair) const
{
    return tableOfRepair(database, openerWith(stop), repair);
}

Result<QStringList> DatabaseService::keysIn(const QString& list) const
{
    const auto known = [&](const QStringList& keys) -> Result<QSet<QString>> {
        QSet<QString> found;
        for (const Ledger& table : database.audited())
            found += TRY(keySourceOf(*makeStore(table, stop)).known(keys));
        return found;
    };
    return parseKeyList(list, {database.ledger ? database.ledger->mapping.key : QStringList(), known});
}

} // namespace ledgerdesk
