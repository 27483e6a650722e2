#pragma once

#include "core/model/ledger.h"

#include <array>

namespace ledgerdesk {

/// A digest of what must be the same when a plan is applied as when it was made.
using Version = std::array<char, 16>;

class Versions {
public:
    Versions(const Ledger& ledger, Action action);

    /// For what the rules judge, of the columns that they rest on. For an entry, of its whole row.
    Version of(const Row& row) const;

private:
    QList<qsizetype> m_columns;
};

} // namespace ledgerdesk
