#pragma once

#include "core/backends/redis/records.h"
#include "core/backends/redis/redis_audit.h"
#include "core/store/changer.h"

namespace ledgerdesk {

/// A key as it is now, with its record.
struct ReadKey {
    CurrentRun current;
    Record record;
};

/// Empty if the audit can keep a copy of the record.
QString whyNoUndo(const Ledger& ledger, const Record& record, const Run& run);

/// Store::change. `hold` reads the targets afresh, and is called again if one of them moves before the script runs.
Result<> changeKeys(RedisClient& client, const Ledger& ledger, RedisAudit& audit, const Batch& batch,
                    const std::function<Result<QList<ReadKey>>()>& hold);

/// What the script would do, for people to read.
QString exampleCommands(const Ledger& ledger, const QList<Example>& examples);

} // namespace ledgerdesk
