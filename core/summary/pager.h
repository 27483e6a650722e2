#pragma once

#include "core/store/surveyor.h"

namespace ledgerdesk {

/// Store::page, sped up by reading only the ids that the summary places in the page's buckets, and any newer ones.
/// While the summary is incomplete, the page comes from the part that it has counted.
Result<Runs> readPage(Surveyor& store, const Summary& summary, PageQuery query);

/// Up to `query.limit` runs, newest first, a page at a time. Those of a Bounded query come uncut, and singly.
Result<> eachPage(Surveyor& store, PageQuery query, const std::function<void(const Runs&)>& take);

} // namespace ledgerdesk
