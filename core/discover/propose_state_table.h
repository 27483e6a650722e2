#pragma once

#include "core/discover/sample.h"
#include "core/ledger/mapping.h"

namespace ledgerdesk {

/// A table that holds some of the rest of a workflow's memory.
struct StateTableShape {
    enum class Kind { Values, Locks, Mappings };

    Kind kind = Kind::Values;
    Mapping mapping; ///< The key of an id mapping ends in its two ids, after any columns that say which systems they
                     ///< are in.
    QString valueColumn;
};

std::optional<StateTableShape> proposeStateTable(const Sample& sample, Instant now);

} // namespace ledgerdesk
