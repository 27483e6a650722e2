#pragma once

#include "core/discover/open.h"
#include "core/session/lane.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QProgressBar;
class QPushButton;
class QTreeWidget;

namespace ledgerdesk {

class Banner;

/// Stands in for a ledger while it opens, and asks for whatever is missing: a password, or which table.
class OpeningPage : public QWidget {
    Q_OBJECT
public:
    OpeningPage();

    void open(const Result<Definition>& definition);

signals:
    /// `byHand` if its table did not look like a ledger, and needs mapping.
    void opened(const ledgerdesk::Ledger& ledger, bool byHand);
    /// The system has no keychain, or it refused.
    void passwordNotSaved();
    void otherRequested();

private:
    enum class Stage { Working, Failed, Password, Tables };
    void attempt();
    void keepPassword(const Address& address, bool isInKeychain);
    void succeed(Ledger ledger);
    void handle(const Error& error);
    void askForTable(const Error& error);
    void proceed();
    void showStage(Stage stage, const QString& title, const QString& message = {});

    Lane m_lane;
    Definition m_definition;
    Stage m_stage = Stage::Working;
    int m_attempt = 0;
    bool m_askedKeychain = false;
    bool m_fromKeychain = false;
    bool m_byHand = false;
    QHash<QString, QString> m_passwords; ///< Those that have worked since the program started, by address.
    QList<Candidate> m_candidates;
    QLabel* m_title;
    QLabel* m_place;
    Banner* m_message;
    QProgressBar* m_progress;
    QLineEdit* m_password;
    QTreeWidget* m_tables;
    QPushButton* m_proceed;
};

} // namespace ledgerdesk
