#include "core/state/memory.h"

#include "core/discover/explorer.h"
#include "core/discover/open.h"

namespace ledgerdesk {

namespace {

using Kind = StateTableShape::Kind;

Definition definitionOf(const Definition& beside, const FoundTable& table)
{
    const StateTableShape& shape = table.shape;
    const bool locks = shape.kind == Kind::Locks;
    // Rows with no holder show that free locks stay in the table.
    const ReleaseBy freedBy = shape.mapping.rewrites.contains(Rewrite::Unlock) ? ReleaseBy::Unlock : ReleaseBy::Delete;
    return {.name = table.title,
            .environment = beside.environment,
            .address = beside.address,
            .table = table.name,
            // What `init` stored with it knows more than any proposal.
            .mapping = table.hasStoredDefinition ? std::nullopt : std::optional(shape.mapping),
            .answers = {locks ? beside.around.locksFreedBy.value_or(freedBy) : ReleaseBy::Delete,
                        beside.answers.storedZone, beside.answers.stuckAfter},
            .allowRepairs = beside.allowRepairs,
            .around = {.n8n = locks ? beside.around.n8n : std::nullopt},
            .holds = locks ? Holds::Locks : Holds::Entries,
            .valueColumn = shape.valueColumn,
            .exceptKeys = table.exceptKeys};
}

} // namespace

QList<Ledger> Memory::repairable() const
{
    QList<Ledger> ledgers;
    for (const StateTable& table : tables) {
        if (table.ledger.table.schemaless || table.ledger.table.name != definition.table)
            ledgers << table.ledger;
    }
    return ledgers;
}

void Memory::useN8nOf(const Definition& ledger)
{
    if (!ledger.around.n8n)
        return;
    definition.around.n8n = ledger.around.n8n;
    for (StateTable& table : tables) {
        if (std::optional<N8nLink>& link = table.ledger.definition.around.n8n)
            link->address = ledger.around.n8n->address;
    }
}

bool Memory::hasAges() const
{
    return std::ranges::any_of(
        tables, [](const StateTable& table) { return table.kind != Kind::Locks && !table.ledger.table.schemaless; });
}

Definition Memory::dataTable(const TableName& rows) const
{
    const N8nLink link = definition.around.n8n.value_or(N8nLink());
    return {.environment = definition.environment,
            .address = link.address,
            .table = rows,
            .allowRepairs = definition.allowRepairs,
            .around = {.n8n = N8nLink{link.address, link.table, link.editor}}};
}

Result<Memory> discoverMemory(const Definition& definition, const std::stop_token& stop)
{
    FoundMemory found = TRY(explorerFor(definition.address).memory(definition, stop));
    Memory memory{definition};
    for (const FoundTable& table : std::as_const(found.tables)) {
        if (const Result<Ledger> ledger = openLedger(definitionOf(definition, table), {.stop = stop}))
            memory.tables << StateTable{table.shape.kind, *ledger};
        else
            TRY(found.noteTrouble(table.name, ledger.error()));
    }
    memory.troubles = found.troubles;
    // Only for reading its memory. Whose executions the ledger records is for the operator to say.
    if (!definition.around.n8n && found.holdsN8n)
        memory.definition.around.n8n = N8nLink{definition.address};
    return memory;
}

} // namespace ledgerdesk
