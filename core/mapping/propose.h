#pragma once

#include "core/base/time.h"
#include "core/mapping/sample.h"
#include "core/model/mapping.h"

namespace ledgerdesk {

/// Everything but the rewrites. `words` are those of findWordColumn(). The key is empty if no column could be one.
Mapping proposeMapping(const Sample& sample, const QStringList& words, Instant now);

/// How much a table looks like a ledger; 0 if not at all.
int ledgerScore(const Sample& sample, const Mapping& mapping);

/// A log of this ledger's duplicates among the other tables, if one says so by its name.
std::optional<Duplicates> proposeLog(const Table& ledger, const Mapping& mapping, const QList<Table>& others);

} // namespace ledgerdesk
