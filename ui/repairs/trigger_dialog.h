#pragma once

#include "core/service/session.h"
#include "ui/kit/form_dialog.h"
class QLineEdit;
class QPlainTextEdit;

namespace ledgerdesk {

/// Shows the SQL that installs or removes the duplicate-counting trigger, or prunes its log, and runs it with a reason.
/// Accepted once it has been run.
class TriggerDialog : public FormDialog {
    Q_OBJECT

public:
    TriggerDialog(Session& session, Action action, QWidget* parent);

private:
    void showWork(const Result<TriggerWork>& work);
    void updateControls();
    void run();

    RepairLock& m_lock;
    Action m_action;
    Instant m_cutoff;
    JobQueue m_jobs;
    QPlainTextEdit* m_sql;
    Banner* m_locked;
    QLineEdit* m_reason;
    bool m_runnable = false;
};

} // namespace ledgerdesk
