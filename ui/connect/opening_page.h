#pragma once

#include "core/model/open_request.h"
#include "core/model/ssh_question.h"
#include "core/service/scheduler.h"

#include <QWidget>

#include <future>

class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QTreeWidget;

namespace ledgerdesk {

class Banner;

/// Stands in for a ledger while it opens, and asks for whatever is missing: a password, which table, how to read dates,
/// or an answer for ssh.
class OpeningPage : public QWidget {
    Q_OBJECT
public:
    OpeningPage();

    void open(const Result<Definition>& definition);
    void stop() { m_jobs.drop(); }

signals:
    /// `byHand` if its table did not look like a ledger, and needs mapping.
    void opened(const ledgerdesk::Ledger& ledger, bool byHand);
    /// The system has no keychain, or it refused.
    void passwordNotSaved();
    void otherRequested();

private:
    enum class Stage { Working, Failed, Password, Tables, DateOrder, SshConsent, SshSecret };
    using Reply = std::promise<QString>;

    void attempt();
    /// Blocks the job until the operator has answered.
    static std::optional<QString> askFrom(OpeningPage* page, Job& job, const SshQuestion& question);

    void succeed(const Ledger& ledger);
    void handle(const Error& error);
    void askForTable(const Error& error);
    void proceed();
    void showStage(Stage stage, const QString& title, const QString& message = {});

    JobQueue m_jobs;
    Definition m_definition;
    Stage m_stage = Stage::Working;

    bool m_byHand = false;
    std::shared_ptr<Reply> m_reply; ///< For which ssh is waiting.

    QList<Candidate> m_candidates;
    QLabel* m_title;
    QLabel* m_place;
    Banner* m_message;
    QProgressBar* m_progress;
    QLineEdit* m_password;
    QTreeWidget* m_tables;
    QComboBox* m_dateOrder;
    QPushButton* m_proceed;
};

} // namespace ledgerdesk
