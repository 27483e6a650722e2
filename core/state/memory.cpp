#include "core/state/memory.h"

#include "core/base/text.h"
#include "core/discover/open.h"
#include "core/n8n/n8n_tables.h"
#include "core/redis/record_rows.h"
#include "core/store/sampling.h"
#include "core/store/sql_changes.h"

namespace ledgerdesk {

namespace {

using Kind = StateTableShape::Kind;

Definition definitionOf(const Definition& beside, const Table& table, const StateTableShape& shape)
{
    const bool locks = shape.kind == Kind::Locks;
    // Rows with no holder show that free locks stay in the table.
    const ReleaseBy freedBy = shape.mapping.rewrites.contains(Rewrite::Unlock) ? ReleaseBy::Unlock : ReleaseBy::Delete;
    Definition definition{.environment = beside.environment,
                          .address = beside.address,
                          .table = table.name,
                          .mapping = shape.mapping,
                          .answers = {locks ? beside.around.locksFreedBy.value_or(freedBy) : ReleaseBy::Delete,
                                      beside.answers.storedZone, beside.answers.stuckAfter},
                          .allowRepairs = beside.allowRepairs,
                          .holds = locks ? Holds::Locks : Holds::Entries,
                          .valueColumn = shape.valueColumn};
    if (locks)
        definition.around.n8n = beside.around.n8n;
    return definition;
}

/// On Redis, all the other keys are two tables: the locks, and the rest.
Result<Memory> discoverKeys(const Definition& definition, const std::stop_token& stop)
{
    Memory memory{definition};
    // Or a claim of another ledger could be removed as mere state, with no rule to stop it.
    QStringList ledgers{definition.table.name};
    for (const Candidate& candidate : TRY(listTables(definition.address, stop))) {
        if (candidate.score > 0)
            ledgers << candidate.table.name.name;
    }
    for (const Kind kind : {Kind::Values, Kind::Locks}) {
        StateTableShape shape{kind,
                              {.key = {redisKeyColumn.toString()},
                               .times = {{redisExpiryColumn.toString(), TimeRole::Lease, TimeFormat::EpochMillis}}}};
        if (kind == Kind::Locks) {
            shape.mapping.states = {{State::Pending, Test::Always}};
            shape.mapping.fields[Field::Holder] = redisValueColumn.toString();
        } else {
            shape.valueColumn = redisValueColumn.toString();
        }
        Definition keys = definitionOf(definition, {.name = {{}, "*"}}, shape);
        keys.name = kind == Kind::Locks ? tr("Redis locks") : tr("Redis keys");
        keys.exceptKeys = ledgers;
        memory.tables << StateTable{kind, TRY(openLedger(keys, {.stop = stop}))};
    }
    return memory;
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

Result<Memory> discoverMemory(Definition definition, const std::stop_token& stop)
{
    if (!definition.address.speaksSql())
        return discoverKeys(definition, stop);
    Connection connection(definition.address, Access::Read);
    connection.setStop(stop);
    QList<Table> tables = TRY(connection.catalogue().tables(connection, {}));
    TRY(markN8nTables(connection, tables));
    Memory memory{definition};
    for (const Table& table : std::as_const(tables)) {
        if (!proposeStateTable({table}, {}))
            continue;
        const auto open = [&]() -> Result<> {
            const Sample sample{table, TRY(sampleRows(connection, table))};
            const std::optional<StateTableShape> shape = proposeStateTable(sample, TRY(readClock(connection)));
            if (!shape)
                return {};
            Definition own = definitionOf(definition, table, *shape);
            if (TRY(readStoredDefinitions(connection, table.name.schema)).contains(table.name.name))
                own.mapping.reset(); // What `init` stored with it knows more than any proposal.
            memory.tables << StateTable{shape->kind, TRY(openLedger(own, {.stop = stop}))};
            return {};
        };
        const Result<> opened = open();
        if (!opened &&
            (opened.error().kind == Error::Kind::Cancelled || opened.error().kind == Error::Kind::Unreachable))
            return fail(opened.error());
        if (!opened)
            memory.troubles << tr("%1 cannot be read. %2").arg(table.name.text(), opened.error().message);
    }
    // Only for reading its memory. Whose executions the ledger records is for the operator to say.
    if (!definition.around.n8n && findN8nInstances(tables).size() == 1)
        memory.definition.around.n8n = N8nLink{definition.address};
    return memory;
}

} // namespace ledgerdesk
