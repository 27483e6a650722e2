#pragma once

#include "core/redis/records.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// A key as it is now, with its record.
struct HeldKey {
    Standing standing;
    Record record;
};

/// Store::change. `hold` reads the targets afresh, and is called again if one of them moves before the script runs.
Result<> changeKeys(RedisClient& client, const Ledger& ledger, const Batch& batch,
                    const std::function<Result<QList<HeldKey>>()>& hold);

/// What the script would do, for people to read.
QString exampleCommands(const Ledger& ledger, const RepairHeader& header, const QList<Example>& examples);

} // namespace ledgerdesk
