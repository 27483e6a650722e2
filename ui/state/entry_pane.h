#pragma once

#include "core/service/session.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;

namespace ledgerdesk {

/// The selected entries: the value of one, and the repairs that apply.
class EntryPane : public QFrame {
    Q_OBJECT

public:
    EntryPane(Session& session, QWidget* parent);

    void showEntries(const Entries& entries);

signals:
    void repairRequested(const ledgerdesk::RepairIntent& intent);
    void dataTableRequested(const ledgerdesk::TableName& rows);

private:
    void connectButtons();
    void showValue();
    void showAnswer();
    void showButtons();
    Secrets secrets() const;

    Session& m_session;
    JobQueue m_jobs;
    Entries m_selected;
    std::optional<Entry> m_whole; ///< The one selected entry, as its value is shown.
    QLabel* m_title;
    QLabel* m_about;
    QPlainTextEdit* m_value;
    QWidget* m_filler;
    QLineEdit* m_id;
    QLabel* m_answer;
    QCheckBox* m_reveal;
    QPushButton* m_removeId;
    QPushButton* m_edit;
    QPushButton* m_import;
    QPushButton* m_remove;
    QPushButton* m_open;
};

} // namespace ledgerdesk
