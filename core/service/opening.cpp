#include "core/service/opening.h"

#include "core/backends/backends.h"
#include "core/base/lists.h"
#include "core/mapping/answers.h"
#include "core/mapping/examine.h"
#include "core/mapping/propose_rewrites.h"
#include "core/service/stores.h"
#include "core/summary/measure_thresholds.h"
#include "core/summary/summary_counter.h"

namespace ledgerdesk {

namespace {

Definition definitionOf(const Definition& beside, const FoundTable& table)
{
    const EntryTableShape& shape = table.shape;
    const bool locks = shape.kind == EntryTableShape::Kind::Locks;
    // Rows with no holder show that free locks stay in the table.
    const ReleaseBy freedBy = shape.mapping.rewrites.contains(Rewrite::Unlock) ? ReleaseBy::Unlock : ReleaseBy::Delete;
    return {.name = table.title,
            .environment = beside.environment,
            .address = beside.address,
            .table = table.name,
            // What `init` stored with it knows more than any proposal.
            .mapping = table.hasStoredDefinition ? std::nullopt : std::optional(shape.mapping),
            .answers = {locks ? beside.integrations.locksFreedBy.value_or(freedBy) : ReleaseBy::Delete,
                        beside.answers.storedZone, beside.answers.stuckAfter},
            .allowRepairs = beside.allowRepairs,
            .integrations = {.n8n = locks ? beside.integrations.n8n : std::nullopt},
            .holds = locks ? Holds::Locks : Holds::Entries,
            .valueColumn = shape.valueColumn,
            .exceptKeys = table.exceptKeys};
}

} // namespace

Result<QList<Candidate>> listTables(const Address& address, const std::stop_token& stop)
{
    return backendFor(address.engine).candidates(address, stop);
}

Result<Ledger> openLedger(const Definition& definition, const OpenOptions& options)
{
    const std::unique_ptr<Store> store =
        TRY(backendFor(definition.address.engine).open(definition, options, openerWith(options.stop)));
    Ledger ledger = store->ledger();
    // Only runs have a usual duration, or workers whose habits a repair should follow.
    const Runs recent = definition.holds == Holds::Runs || ledger.table.hasFixedColumns
                            ? TRY(store->recent(definition.holds == Holds::Runs ? recentRuns : 1))
                            : Runs();
    ledger.thresholds = thresholdsOfRecent(*store, recent);
    if (store->table() && ledger.table.rangeColumn().isEmpty() && !ledger.table.identity().isEmpty())
        ledger.newest = listOf(recent, &Run::identity);
    for (const TimeColumn& time : ledger.mapping.times) {
        if (ledger.timeExample.isEmpty() && !time.isEpoch() && !recent.isEmpty())
            ledger.timeExample = recent.first().row[ledger.table.indexOf(time.column)].text;
    }
    QMap<Rewrite, QList<Assignment>> rewrites = proposeRewrites(ledger.table, ledger.mapping, recent);
    rewrites.insert(ledger.mapping.rewrites);
    ledger.mapping.rewrites = rewrites;
    addClearing(ledger.mapping);
    if (definition.holds != Holds::Runs)
        return ledger;
    ledger.locks = ledger.mapping.locks.isEmpty() && ledger.mapping.basis != Basis::Library
                       ? proposeLocks(ledger.table, ledger.mapping)
                       : ledger.mapping.locks;
    // A brief read has all that a stated mapping rests on.
    TRY(examine(*store, ledger, ledger.sample.isEmpty() ? recent : Runs(), TRY(store->recentClock())));
    return ledger;
}

Result<WorkflowData> findWorkflowData(const Definition& definition, const std::stop_token& stop)
{
    FoundTables found = TRY(backendFor(definition.address.engine).workflowData(definition, stop));
    WorkflowData workflowData{definition};
    for (const FoundTable& table : std::as_const(found.tables)) {
        if (const Result<Ledger> ledger = openLedger(definitionOf(definition, table), {.stop = stop}))
            workflowData.tables << EntryTable{table.shape.kind, *ledger, table.shape.isShared};
        else
            TRY(found.noteProblem(table.name, ledger.error()));
    }
    workflowData.problems = found.problems;
    // Only for reading its static data. Whose executions the ledger records is for the operator to say.
    if (!definition.integrations.n8n && found.holdsN8n)
        workflowData.definition.integrations.n8n = N8nLink{definition.address};
    return workflowData;
}

Result<OpenDatabase> openDatabase(const Definition& definition, const OpenOptions& options)
{
    const Result<Ledger> ledger = openLedger(definition, options);
    if (ledger)
        return findWorkflowData(ledger->definition, options.stop).transform([&](const WorkflowData& workflowData) {
            return OpenDatabase{*ledger, workflowData};
        });
    if (ledger.error().kind != Error::Kind::ChooseTable || !definition.table.name.isEmpty() ||
        TRY(listTables(definition.address, options.stop)).value(0).score > 0)
        return fail(ledger.error());
    const WorkflowData workflowData = TRY(findWorkflowData(definition, options.stop));
    if (workflowData.isEmpty())
        return fail(ledger.error());
    return OpenDatabase{std::nullopt, workflowData};
}

Result<Preview> previewOf(const Definition& definition, bool withOthers, const std::stop_token& stop)
{
    Preview preview{TRY(openLedger(definition, {.allWords = true, .anyTable = true, .stop = stop}))};
    const std::unique_ptr<Store> store = makeStore(preview.ledger, stop);
    preview.now = TRY(store->now());
    preview.runs = TRY(store->recent(50));
    if (!preview.runs.isEmpty()) {
        Run& newest = preview.runs.first();
        newest.row = TRY(store->currentRuns({refOf(newest)}, {Detail::Whole})).first().matches.value(0, newest).row;
        for (Cell& cell : newest.row)
            cell = cell.start(2000);
    }
    for (const Candidate& other : withOthers ? TRY(listTables(definition.address, stop)) : QList<Candidate>())
        preview.others << other.table;
    return preview;
}

} // namespace ledgerdesk
