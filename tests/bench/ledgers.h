#pragma once

#include "tests/support/database.h"

namespace ledgerdesk {

/// The reference ledger, and the ways of departing from it.
enum class Variant { Reference, Uuid, Indexed, Workflows, Pending, Payloads, Latency, Outage };
constexpr auto names(Variant)
{
    return std::array{"reference", "uuid", "indexed", "workflows", "pending", "payloads", "latency", "outage"};
}

/// Makes `run_ledger`: 90 days that end now, 12 workflows of uneven size, 1% failed, 0.05% left pending, 3% of keys
/// delivered again, a retry storm 10 days ago, and no index but its two keys. In an outage, the twentieth of the runs
/// that follows the middle is pending instead, and each run has a payload.
void buildLedger(const Database& db, Variant variant, qint64 rows);

/// Runs SQL in the engine's own client, and returns what it prints, with tabs between the columns.
QString runInClient(const Address& address, const QString& sql, const QString& outputFile = {});

} // namespace ledgerdesk
