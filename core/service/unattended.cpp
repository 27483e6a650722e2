#include "core/service/unattended.h"

#include "core/service/counting.h"
#include "core/service/database_service.h"
#include "core/service/ledger_service.h"
#include "core/service/n8n_link.h"
#include "core/service/opening.h"
#include "core/service/passwords.h"

namespace ledgerdesk {

Result<LedgerStatus> readStatus(const Definition& definition, Counting counting, const std::stop_token& stop)
{
    const bool onlyStuck = counting == Counting::StuckClaims;
    Definition own = definition;
    Ledger opened =
        TRY(withPassword(own.address, [&] { return openLedger(own, {.allWords = onlyStuck, .stop = stop}); }, stop));
    recallN8nPassword(opened.definition, stop);
    const auto [ledger, summary] = TRY(countLedger(opened, {.stuck = onlyStuck}, {}, stop));

    LedgerService service(ledger, stop);
    LedgerStatus status{.total = figuresOf(summary, summary.scope, {}).total,
                        .workflows = workflowsOf(summary, summary.scope),
                        .doubts = ledger.doubts.size(),
                        .whyUnsure = ledger.whyUnsure().value(0)};
    status.stuckMoney = TRY(service.stuckMoney(summary, {}));
    summary.each({.stuck = true}, [&](const Slice&, const Tally& claim) {
        status.stuckIds << claim.ids.low;
        status.longestStuck =
            std::max(status.longestStuck, std::optional(summary.now - claim.lastSign.value_or(claim.stuckFrom)));
    });
    std::ranges::sort(status.stuckIds);

    const Result<QList<Incident>> incidents = service.openIncidents();
    if (!incidents && incidents.error().kind == Error::Kind::Denied) // A role that may only watch the ledger.
        return status;
    for (const Incident& incident : TRY(incidents)) {
        ++status.openIncidents;
        for (const OwedKey& key : incident.owed) {
            status.owed.add(key.amount);
            status.overdue += key.isOverdue ? 1 : 0;
        }
    }
    return status;
}

Result<Findings> readFindings(const Definition& definition, const Zone& zone, const std::stop_token& stop)
{
    Definition own = definition;
    OpenDatabase opened = TRY(withPassword(own.address, [&] { return openDatabase(own, {.stop = stop}); }, stop));
    if (!opened.ledger)
        return TRY(DatabaseService{opened, stop}.health()).findings;
    recallN8nPassword(opened.ledger->definition, stop);
    opened.workflowData.useN8nOf(opened.ledger->definition);
    const Counted whole = TRY(countLedger(*opened.ledger, {}, zone, stop));
    return TRY(LedgerService(whole.ledger, stop).health(whole.summary, zone, opened.workflowData, {})).findings;
}

} // namespace ledgerdesk
