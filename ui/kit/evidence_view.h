#pragma once

#include "core/model/evidence.h"

#include <QLabel>

namespace ledgerdesk {

/// What is known of a run beyond its ledger, with links that open in the browser. Hidden while there is nothing.
class EvidenceView : public QLabel {
public:
    explicit EvidenceView(const char* name);

    void setEvidence(const QList<Evidence>& evidence);
};

} // namespace ledgerdesk
