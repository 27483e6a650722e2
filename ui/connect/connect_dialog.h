#pragma once

#include "core/model/definition.h"
#include "ui/kit/form_dialog.h"

class QComboBox;
class QLineEdit;

namespace ledgerdesk {

/// Asks where a ledger is: a pasted URL, the same in fields, or a file.
class ConnectDialog : public FormDialog {
    Q_OBJECT
public:
    explicit ConnectDialog(QWidget* parent);

signals:
    void picked(const ledgerdesk::Definition& definition);

private:
    void readUrl(bool pasted);
    void writeUrl();
    void chooseFile();
    void finish();

    QLineEdit* m_url;
    QComboBox* m_engine;
    QLineEdit* m_host;
    QLineEdit* m_port;
    QLineEdit* m_database;
    QLineEdit* m_user;
    QLineEdit* m_password;
    QLineEdit* m_ssh;

    qsizetype m_urlLength = 0;
};

} // namespace ledgerdesk
