#include "core/health/health.h"

#include "core/base/text.h"
#include "core/health/checks.h"

namespace ledgerdesk {

namespace {

struct Check {
    QString subject;
    Result<Findings> (*run)(const Examination&);
};

Result<Findings> checkMemory(const Memory& memory, const std::stop_token& stop)
{
    const Findings ofWorkflows = TRY(checkWorkflows(memory, stop));
    return ofWorkflows + TRY(checkStateTables(memory, stop));
}

Result<Findings> checkSurroundings(const Examination& examination)
{
    const std::stop_token stop = examination.store.stop();
    return checkMemory(
        examination.memory ? *examination.memory : TRY(discoverMemory(examination.ledger().definition, stop)), stop);
}

QList<Check> allChecks()
{
    return {{tr("claims"), checkClaims},
            {tr("times"), checkTimes},
            {tr("the table"), checkTable},
            {tr("state words"), checkStateWords},
            {tr("rates"), checkRates},
            {tr("what keys stand for"), checkKeyMeaning},
            {tr("workflows and their state"), checkSurroundings},
            {tr("how keys are spelled"), checkKeySpelling},
            {tr("keys that ran twice"), checkUniqueness}};
}

} // namespace

Result<Health> checkHealth(const Memory& memory, const std::stop_token& stop)
{
    Health health{TRY(checkMemory(memory, stop)), tr("No ledger was checked")};
    std::ranges::stable_sort(health.findings, {}, &Finding::severity);
    return health;
}

Result<Health> checkHealth(Store& store, const Summary& whole, const Zone& zone, const std::optional<Memory>& memory,
                           const std::function<void(const Health&)>& progress)
{
    constexpr qint64 examinedRuns = 2000;
    store.useThresholds(whole.thresholds);
    const TableFacts facts = TRY(store.facts());
    const Runs recent = TRY(store.recent(examinedRuns));
    const Examination examination{store, whole, zone, memory, facts, recent};
    const QList<Check> checks = allChecks();
    Health health{.size = describeSize(examination), .checks = static_cast<int>(checks.size())};
    for (const Check& check : checks) {
        health.checking = check.subject;
        if (progress)
            progress(health);
        const Result<Findings> found = check.run(examination);
        if (!found && found.error().endsAllWork())
            return fail(found.error());
        if (found)
            health.findings << *found;
        else
            health.findings << Finding{.message = tr("Could not check %1.").arg(check.subject),
                                       .evidence = {maskSecrets(found.error().message)},
                                       .why = tr("A problem there would go unseen."),
                                       .fix = tr("Remove the cause, and check again.")};
        std::ranges::stable_sort(health.findings, {}, &Finding::severity);
        ++health.checksDone;
    }
    health.checking.clear();
    return health;
}

} // namespace ledgerdesk
