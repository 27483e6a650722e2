#pragma once

#include "core/session/session.h"
#include "ui/mapping/mapping_dialog.h"
#include "ui/repairs/repair_intent.h"

#include <QWidget>

class QPushButton;
class QTabWidget;

namespace ledgerdesk {

class Banner;
class RepairsPage;
class RunsPage;

/// One open ledger: its heading, its tabs and its dialogs.
class LedgerView : public QWidget {
    Q_OBJECT
public:
    LedgerView(const Ledger& ledger, const Zone& zone, QWidget* parent);
    ~LedgerView() override;

    Session& session() { return m_session; }
    /// Takes over the filter of the same ledger's earlier view, and the repair that was waiting for its questions.
    void carryOn(const LedgerView& earlier);

    void editMapping(MappingDialog::Page page = MappingDialog::Page::Questions);
    void exportRuns();
    void focusSearch();
    void toggleLock();

signals:
    /// The operator has confirmed a mapping and its answers.
    void definitionChanged(const ledgerdesk::Definition& definition);
    void reopenRequested();
    void replacementReady(const ledgerdesk::Ledger& ledger);

private:
    QLayout* newHeading();
    void repair(const RepairIntent& intent);
    void showLock();
    void showTrouble();
    void adviseOnIndexes();

    Session m_session;
    QPushButton* m_lock;
    Banner* m_trouble;
    Banner* m_advice;
    QTabWidget* m_tabs;
    RunsPage* m_runs;
    RepairsPage* m_repairs = nullptr; ///< Made when its tab is first shown.
    std::optional<RepairIntent> m_waitingRepair;
    std::optional<Lane> m_adviser;
};

} // namespace ledgerdesk
