#pragma once

#include "core/store/surveyor.h"

namespace ledgerdesk {

Result<Ranking> mostDuplicatedKeys(Surveyor& store, const Summary& whole, const Filter& filter, qsizetype limit);
/// Each as a pattern for Filter::error. Errors that differ only in ids, long numbers or secrets count as one.
Result<Ranking> commonestErrors(Surveyor& store, const Summary& whole, const Filter& filter, qsizetype limit);

} // namespace ledgerdesk
