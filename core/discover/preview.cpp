#include "core/discover/preview.h"

#include "core/discover/open.h"
#include "core/store/store.h"

namespace ledgerdesk {

Result<Preview> previewOf(const Definition& definition, bool withOthers, const std::stop_token& stop)
{
    Preview preview{TRY(openLedger(definition, {.allWords = true, .anyTable = true, .stop = stop}))};
    const std::unique_ptr<Store> store = makeStore(preview.ledger, stop);
    preview.now = TRY(store->now());
    preview.runs = TRY(store->recent(50));
    if (!preview.runs.isEmpty()) {
        Run& newest = preview.runs.first();
        newest.row = TRY(store->standings({refOf(newest)}, {Detail::Whole})).first().matches.value(0, newest).row;
        for (Cell& cell : newest.row)
            cell = cell.start(2000);
    }
    for (const Candidate& other : withOthers ? TRY(listTables(definition.address, stop)) : QList<Candidate>())
        preview.others << other.table;
    return preview;
}

} // namespace ledgerdesk
