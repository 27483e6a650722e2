#pragma once

#include "core/service/scheduler.h"
#include "ui/kit/form_dialog.h"

class QLineEdit;

namespace ledgerdesk {

/// Links a ledger to the n8n whose executions make its claims, once that can be read.
class N8nDialog : public FormDialog {
    Q_OBJECT

public:
    N8nDialog(const Definition& definition, QWidget* parent);

signals:
    void saved(const ledgerdesk::Definition& definition);

private:
    void link();
    void save(const Definition& definition);

    Definition m_definition;
    JobQueue m_jobs;
    QLineEdit* m_database;
    QLineEdit* m_password;
    QLineEdit* m_editor;
    QLineEdit* m_table;
};

} // namespace ledgerdesk
