#include "core/service/watch.h"

#include "core/base/pause.h"
#include "core/health/finding_tracker.h"
#include "core/service/unattended.h"

namespace ledgerdesk {

namespace {

/// From the start of one round to that of the next.
Duration periodAfter(const Result<Findings>& round, Duration took, Duration every)
{
    if (!round)
        return round.error().kind == Error::Kind::Password ? std::max<Duration>(every, 5min) : every;
    return std::max(every, (took - 2s) * 10); // So that no large ledger is being scanned all the time.
}

} // namespace

void watchLedger(const NamedLedger& ledger, Duration every, const Zone& zone, const std::stop_token& stop,
                 const std::function<void(const FindingChanges&)>& announce)
{
    using Clock = std::chrono::steady_clock;
    FindingTracker tracker;
    for (Clock::time_point next = Clock::now(); pauseUntil(next, stop);) {
        const Clock::time_point start = Clock::now();
        const Result<Findings> round = ledger.definition().and_then(
            [&](const Definition& definition) { return readFindings(definition, zone, stop); });
        if (stop.stop_requested())
            return;
        if (const FindingChanges changes = tracker.note(round); !changes.isEmpty())
            announce(changes);
        next = start + periodAfter(round, std::chrono::floor<Duration>(Clock::now() - start), every);
    }
}

} // namespace ledgerdesk
