#pragma once

#include "ui/runs/runs_page.h"

#include <QPushButton>

class QMenu;

namespace ledgerdesk {

/// Saves the filter, the range and the order under a name, and brings them back.
class ViewsButton : public QPushButton {
    Q_OBJECT

public:
    ViewsButton(Session& session, RunsPage& runs);

signals:
    void shown();

private:
    void fillMenu();
    void askForName();

    Session& m_session;
    RunsPage& m_runs;
    QMenu* m_menu;
};

} // namespace ledgerdesk
