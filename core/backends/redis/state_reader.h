#pragma once

#include "core/model/ledger.h"

namespace ledgerdesk {

/// The state that the mapping's rules give a row.
class StateReader {
public:
    explicit StateReader(const Ledger& ledger);

    State of(const Row& row, Instant now) const;

private:
    const Ledger& m_ledger;
    QList<qsizetype> m_columns; ///< One for each rule.
};

} // namespace ledgerdesk
