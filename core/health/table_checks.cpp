#include "core/base/text.h"
#include "core/health/checks.h"
#include "core/summary/narrowing.h"

namespace ledgerdesk {

namespace {

struct Growth {
    qint64 rows = 0;
    qint64 aDay = 0; ///< Over the last week.
};

Growth growthOf(const Summary& summary)
{
    Growth growth;
    Instant first = summary.now;
    qint64 lately = 0;
    summary.each({}, [&](const Slice&, const Tally& tally) {
        growth.rows += tally.rows;
        if (tally.bucket >= summary.now - 7 * 24h) {
            lately += tally.rows;
            first = std::min(first, tally.bucket);
        }
    });
    growth.aDay = lately * 24 / std::max<qint64>((lately < growth.rows ? 7 * 24h : summary.now - first) / 1h, 24);
    return growth;
}

Findings findGreatSize(const CheckContext& context)
{
    constexpr qint64 manyRows = 5'000'000;
    constexpr qint64 manyBytes = 10'000'000'000;
    const Growth growth = growthOf(context.summary);
    const qint64 inAYear = growth.rows + growth.aDay * 365;
    if (growth.rows < manyRows && inAYear < manyRows * 4 && context.facts.bytes < manyBytes)
        return {};
    return {
        {.id = "size",
         .severity = Severity::Note,
         .message = growth.rows < manyRows && context.facts.bytes < manyBytes ? tr("The ledger is growing fast.")
                                                                              : tr("The ledger is large."),
         .evidence = {describeSize(context), tr("At that pace it will have %1 in a year").arg(countedRuns(inAYear))},
         .why = tr("Backups, scans and the key's index all grow with it."),
         .fix = tr("Archive done runs, or clear their payloads, once no sender could deliver them again. A key "
                   "that is deleted can run again.")}};
}

} // namespace

QString describeSize(const CheckContext& context)
{
    const Growth growth = growthOf(context.summary);
    const QString size = context.facts.bytes > 0
                             ? tr("%1 in %2").arg(countedRuns(growth.rows), formatBytes(*context.facts.bytes))
                             : countedRuns(growth.rows);
    return growth.aDay > 0 ? tr("%1, and %2 more a day").arg(size, formatCount(growth.aDay)) : size;
}

Result<Findings> checkTable(const CheckContext& context)
{
    Findings findings = findGreatSize(context);
    const Table& table = context.ledger().table;
    if (table.hidesRows)
        findings << Finding{
            .id = "hidden-rows",
            .message = tr("Row-level security may be hiding rows from this role."),
            .evidence = {tr("%1 has row-level security, and this role does not bypass it").arg(table.name.text()),
                         tr("It sees %1").arg(countedRuns(growthOf(context.summary).rows))},
            .why = tr("Stuck claims among the hidden rows are in no figure and no finding here."),
            .fix = tr("Connect as the table's owner, or as a role with BYPASSRLS.")};
    if (const QStringList indexes = TRY(indexAdvice(context.store, context.summary)); !indexes.isEmpty())
        findings << Finding{
            .id = "missing-index",
            .severity = Severity::Note,
            .message = tr("An index would make lists and repairs quicker."),
            .evidence = {describeSize(context)},
            .why = tr("Without it, each page of runs or each look for a key reads the whole table."),
            .fix = tr("Add it if you can spare the space, and the little time that it adds to each claim."),
            .sql = indexes.join('\n')};
    return findings;
}

} // namespace ledgerdesk
