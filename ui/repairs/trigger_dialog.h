#pragma once

#include "core/session/session.h"

#include <QDialog>

namespace ledgerdesk {

/// Shows the SQL that installs or removes the duplicate-counting trigger, or prunes its log, and runs it with a reason.
/// Accepted once it has been run.
class TriggerDialog : public QDialog {
    Q_OBJECT
public:
    TriggerDialog(Session& session, Action action, QWidget* parent);

private:
    Lane m_lane;
    bool m_runnable = false;
};

} // namespace ledgerdesk
