#pragma once

#include "core/repair/clues.h"

#include <QLabel>

namespace ledgerdesk {

/// What is known of a run beyond its ledger, with links that open in the browser. Hidden while there is nothing.
class ClueView : public QLabel {
public:
    explicit ClueView(const char* name);

    void setClues(const Clues& clues);
};

} // namespace ledgerdesk
