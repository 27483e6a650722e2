#pragma once

#include "core/service/session.h"
#include "ui/page/page.h"

#include <QHideEvent>
#include <QShowEvent>

class QLabel;
class QPushButton;

namespace ledgerdesk {

class Banner;
class RankCard;
class TimeChart;

/// The chosen range and workflow at a glance. Everything on it leads to its runs.
class OverviewPage : public Page {
    Q_OBJECT

public:
    OverviewPage(Session& session, QWidget* parent);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    /// Reads what is due, or everything if the range or the workflow is another.
    void load();
    void loadFigures();
    void loadRankings();
    void loadRunTimes();
    void showOverview();
    void showWorkflows();

    Session& m_session;
    JobQueue m_figureJobs;
    JobQueue m_rankingJobs;
    JobQueue m_timingJobs;
    std::optional<Filter> m_scope; ///< Of what is shown or on its way.
    std::optional<Overview> m_overview;
    std::optional<Result<RunTimeFigures>> m_runTimes;
    QLabel* m_caption;
    QPushButton* m_allWorkflows;
    Banner* m_error;
    TimeChart* m_runsChart;
    TimeChart* m_rateChart;
    TimeChart* m_timeChart;
    RankCard* m_states;
    RankCard* m_workflows;
    RankCard* m_ages;
    RankCard* m_keys;
    RankCard* m_errors;
};

} // namespace ledgerdesk
