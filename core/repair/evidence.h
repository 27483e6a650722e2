#pragma once

#include "core/model/evidence.h"
#include "core/store/reader.h"

namespace ledgerdesk {

/// For each run: what n8n says of its holder, its rows in related tables, and its links. A source that cannot be
/// read says so. Where an execution ended is read only for the first few.
Result<QList<QList<Evidence>>> gatherEvidence(Reader& store, const QList<CurrentRun>& currentRuns);

} // namespace ledgerdesk
