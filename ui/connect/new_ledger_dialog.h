#pragma once

#include "core/service/init.h"
#include "core/service/scheduler.h"
#include "ui/kit/form_dialog.h"

#include <QPushButton>

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;

namespace ledgerdesk {

/// Creates the recommended tables, and shows the SQL for their workers.
class NewLedgerDialog : public FormDialog {
    Q_OBJECT

public:
    explicit NewLedgerDialog(QWidget* parent);

signals:
    void created(const ledgerdesk::Definition& definition);

private:
    Result<Setup> setup() const;
    void showSql();
    void createTables();
    void saveWorkflows();

    JobQueue m_jobs;
    QLineEdit* m_place;
    QLineEdit* m_password;
    QLineEdit* m_name;
    QMap<Recommended, QCheckBox*> m_extras;
    QPlainTextEdit* m_sql;
    QPushButton* m_workflows;
};

} // namespace ledgerdesk
