#pragma once

struct sqlite3;

namespace ledgerdesk {

/// SQLite's GROUP BY sorts every row, which takes several times as long as reading them. This aggregate hashes.
/// It takes (most groups, bucket, workflow, state, duplicates, id, word), and gives a JSON array with an array of text
/// for each group: bucket, workflow, state, rows, sum of duplicates, lowest id, highest id, word.
inline constexpr const char* gatheringFunction = "ledgerdesk_gather";

/// To this connection only. Nothing is written to the database.
void addGathering(sqlite3* connection);

} // namespace ledgerdesk
