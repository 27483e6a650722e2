#include "core/model/workflow_data.h"

#include "core/base/text.h"

namespace ledgerdesk {

QList<Ledger> WorkflowData::repairable() const
{
    QList<Ledger> ledgers;
    for (const EntryTable& table : tables) {
        if (table.isShared || table.ledger.table.name != definition.table)
            ledgers << table.ledger;
    }
    return ledgers;
}

void WorkflowData::useN8nOf(const Definition& ledger)
{
    if (!ledger.integrations.n8n)
        return;
    definition.integrations.n8n = ledger.integrations.n8n;
    for (EntryTable& table : tables) {
        if (std::optional<N8nLink>& link = table.ledger.definition.integrations.n8n)
            link->address = ledger.integrations.n8n->address;
    }
}

bool WorkflowData::hasAges() const
{
    return std::ranges::any_of(tables, [](const EntryTable& table) {
        return table.kind != EntryTableShape::Kind::Locks && table.ledger.mapping.firstSeen() != nullptr;
    });
}

Definition WorkflowData::dataTable(const TableName& rows) const
{
    const N8nLink link = definition.integrations.n8n.value_or(N8nLink());
    return {.environment = definition.environment,
            .address = link.address,
            .table = rows,
            .allowRepairs = definition.allowRepairs,
            .integrations = {.n8n = N8nLink{link.address, link.table, link.editor}}};
}

QList<Ledger> OpenDatabase::audited() const
{
    return ledger ? QList{*ledger} + workflowData.repairable() : workflowData.repairable();
}

Result<Ledger> tableOf(const WorkflowData& workflowData, const Entries& entries)
{
    if (entries.isEmpty())
        return fail(Error::Kind::Refused, tr("No entry matches."));
    if (std::ranges::any_of(entries, [](const Entry& entry) { return !entry.table; }))
        return fail(Error::Kind::Refused,
                    tr("That is n8n's own memory, which ledgerdesk only reads: a running execution "
                       "would write over any change."));
    QStringList sources = textsOf(entries, [](const Entry& entry) { return entry.source; });
    sources.removeDuplicates();
    if (std::ranges::any_of(entries, [&](const Entry& entry) { return entry.table != entries.first().table; }))
        return fail(Error::Kind::Usage,
                    tr("These entries are in several tables: %1. Take one table at a time.").arg(listed(sources)));
    return workflowData.tables[*entries.first().table].ledger;
}

} // namespace ledgerdesk
