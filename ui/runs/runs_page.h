#pragma once

#include "core/session/run_window.h"
#include "ui/ledger/page.h"
#include "ui/repairs/repair_intent.h"
#include "ui/runs/layout_keeper.h"
#include "ui/runs/run_columns.h"

#include <QWidget>

class QPushButton;

namespace ledgerdesk {

class Banner;
class DetailPane;
class FilterBar;
class ListView;
class RunModel;
class TimeChart;

/// Tiles, charts, the table of runs and the selected run's details.
class RunsPage : public Page {
    Q_OBJECT
public:
    RunsPage(Session& session, QWidget* parent);

    void setOrder(const RunOrder& order);
    const RunWindow& window() const { return m_window; }
    bool focusSearch() override;
    void requestExport();

signals:
    void duplicatesRequested();
    void auditRequested(const QString& search);

private:
    QPushButton* newRepairAllButton();
    void addTableActions();

    void requestRepair(Action action);
    void showCharts();
    void showRuns(bool restarted);
    void showSelection();
    void onScroll();
    QString whyEmpty() const;
    void showNotice();
    void lookInAudit();

    Session& m_session;
    RunWindow m_window;
    Lane m_auditLane;
    RunModel* m_model;
    ListView* m_table;
    RunColumns* m_columns = nullptr;
    std::optional<LayoutKeeper> m_layout;
    QTimer m_lookAgain;
    TimeChart* m_runsChart;
    TimeChart* m_rateChart;
    FilterBar* m_filters;
    Banner* m_notice;
    DetailPane* m_details = nullptr;
    std::optional<AuditEntry> m_deletedKey; ///< A release that deleted a key that is being searched for.
    bool m_allMatching = false;             ///< Select-all means more than the rows that happen to be loaded.
    bool m_updating = false;
};

} // namespace ledgerdesk
