#pragma once

#include "ui/page/save_dialog.h"

#include <QWidget>

namespace ledgerdesk {

/// One tab of a ledger.
class Page : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Whether it has a search of its own.
    virtual bool focusSearch() { return false; }

signals:
    void repairRequested(const ledgerdesk::RepairIntent& intent);
    void saveRequested(const ledgerdesk::FileToSave& file);
    void ledgerRequested(const ledgerdesk::Definition& definition);
    void runsRequested(const ledgerdesk::Filter& filter);
};

} // namespace ledgerdesk
