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

    /// Only what the current tab shows.
    enum class Counting { Nothing, RunsInRange, MatchingRuns };
    void setCounting(Counting counting);

private:
    void showStatus();

    Session& m_session;
    QLabel* m_text;
    QProgressBar* m_progress;
    QPushButton* m_stop;
    Counting m_counting = Counting::MatchingRuns;
};

} // namespace ledgerdesk
