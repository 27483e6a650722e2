#pragma once

#include "core/service/session.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace ledgerdesk {

/// How many runs match, how fresh that figure is, and whether the link is encrypted.
class StatusLine : public QWidget {
    Q_OBJECT
public:
    explicit StatusLine(Session& session);

    /// Off on a tab that the filter does not apply to.
    void setCountsRuns(bool counts);

private:
    void showStatus();

    Session& m_session;
    QLabel* m_text;
    QProgressBar* m_progress;
    QPushButton* m_stop;
    bool m_countsRuns = true;
};

} // namespace ledgerdesk
