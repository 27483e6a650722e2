#pragma once

#include "core/service/session.h"
#include "ui/page/page.h"

#include <QBoxLayout>
#include <QShowEvent>

class QLabel;
class QProgressBar;
class QPushButton;

namespace ledgerdesk {

class Banner;

/// The health checks' findings, which fill in as the checks finish.
class HealthPage : public Page {
    Q_OBJECT

public:
    HealthPage(Session& session, QWidget* parent);

protected:
    void showEvent(QShowEvent* event) override;

private:
    enum class Stage { AwaitingCount, Checking, Finished, Stopped };

    void check();
    void showHealth(const Health& health);
    void showStage(Stage stage);

    Session& m_session;
    JobQueue m_jobs;
    Stage m_stage = Stage::AwaitingCount;
    Health m_health;
    QLabel* m_verdict;
    QLabel* m_status;
    QProgressBar* m_progress;
    QPushButton* m_button;
    Banner* m_error;
    QLabel* m_empty;
    QBoxLayout* m_list;
};

} // namespace ledgerdesk
