#include "core/health/health.h"

#include "core/base/text.h"
#include "core/health/checks.h"

namespace ledgerdesk {

namespace {

struct Check {
    QString subject;
    Result<Findings> (*run)(const CheckContext&);
};

Result<Findings> checkWorkflowData(const WorkflowData& workflowData, const Opener& opener)
{
    const Findings ofWorkflows = TRY(checkWorkflows(workflowData, opener));
    return ofWorkflows + TRY(checkEntryTables(workflowData, opener));
}

Result<Findings> checkWhatIsBeside(const CheckContext& context)
{
    return checkWorkflowData(TRY(context.beside()), context.store.opener());
}

QList<Check> allChecks()
{
    return {{tr("open questions"), checkDoubts},
            {tr("the worker"), checkWorker},
            {tr("claims"), checkClaims},
            {tr("released keys"), checkIncidents},
            {tr("times"), checkTimes},
            {tr("the table"), checkTable},
            {tr("state words"), checkStateWords},
            {tr("rates"), checkRates},
            {tr("what keys stand for"), checkKeyMeaning},
            {tr("workflows and their state"), checkWhatIsBeside},
            {tr("how keys are spelled"), checkKeySpelling},
            {tr("keys that ran twice"), checkUniqueness}};
}

} // namespace

Result<Health> checkHealth(const WorkflowData& workflowData, const Opener& opener)
{
    Health health{TRY(checkWorkflowData(workflowData, opener)), tr("No ledger was checked")};
    std::ranges::stable_sort(health.findings, {}, &Finding::severity);
    return health;
}

Result<Health> checkHealth(Surveyor& store, const Summary& whole, const Zone& zone,
                           const std::function<Result<WorkflowData>()>& beside,
                           const std::function<void(const Health&)>& progress)
{
    constexpr qint64 examinedRuns = 2000;
    store.useThresholds(whole.thresholds);
    const TableFacts facts = store.table() ? TRY(store.table()->facts()) : TableFacts();
    const Runs recent = TRY(store.recent(examinedRuns));
    const CheckContext context{store, whole, zone, beside, facts, recent};
    const QList<Check> checks = allChecks();
    Health health{.size = describeSize(context), .checks = static_cast<int>(checks.size())};
    for (const Check& check : checks) {
        health.checking = check.subject;
        if (progress)
            progress(health);
        const Result<Findings> found = check.run(context);
        if (!found && found.error().endsAllWork())
            return fail(found.error());
        const Finding unchecked{.message = tr("Could not check %1.").arg(check.subject),
                                .evidence = {found ? QString() : maskSecrets(found.error().message)},
                                .why = tr("A problem there would go unseen."),
                                .fix = tr("Remove the cause, and check again.")};
        for (Finding finding : found.value_or(Findings{unchecked})) {
            finding.check = check.subject;
            health.findings << finding;
        }
        std::ranges::stable_sort(health.findings, {}, &Finding::severity);
        ++health.checksDone;
    }
    health.checking.clear();
    return health;
}

} // namespace ledgerdesk
