#pragma once

#include "core/model/address.h"

namespace ledgerdesk {

/// What linking n8n adds to reading and planning 5,000 pending claims.
void benchN8n(Engine engine);
/// Loading a ledger of keys, against `redis-cli --scan` and pipelined reads.
void benchRedis(qint64 keys, int repeats);
/// Listing and purging a table of state, on the command line and in the window, and importing as many ids.
void benchState(Engine engine, qint64 entries);

} // namespace ledgerdesk
