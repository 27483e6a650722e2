#pragma once

#include "core/repair/dossier.h"
#include "core/repair/history.h"
#include "core/session/session.h"
#include "ui/kit/clue_view.h"

#include <QFrame>

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTabWidget;
class QTreeWidget;

namespace ledgerdesk {

/// Everything about the selected run, and the repairs that can be asked for.
class DetailPane : public QFrame {
    Q_OBJECT
public:
    DetailPane(Session& session, QWidget* parent);

    void showNothing(const QString& title, const QString& advice);
    void showRun(const Run& run);
    void showMany(const QString& title, const QString& summary);

signals:
    void repairRequested(ledgerdesk::Action action);

private:
    void showHeading(const QString& title, const QString& status, bool repairable);
    QString statusOf(const Run& run) const;
    void load();
    void showDetails();
    void showHistory();

    Session& m_session;
    Lane m_lane;
    std::optional<Run> m_run;
    std::optional<Dossier> m_details;
    bool m_titleIsLong = false;
    QLabel* m_title;
    QLabel* m_status;
    ClueView* m_clues;
    QTabWidget* m_tabs;
    QWidget* m_filler;
    QTreeWidget* m_columns;
    QPlainTextEdit* m_result;
    QPlainTextEdit* m_history;
    QCheckBox* m_reveal;
    QMap<Action, QPushButton*> m_buttons;
};

} // namespace ledgerdesk
