#pragma once

#include "core/model/ledger.h"
#include "core/service/connection_reuse.h"
#include "core/service/ledger_monitor.h"
#include "core/service/preferences.h"
#include "ui/kit/banner.h"
#include "ui/kit/desktop_colours.h"

#include <QAction>
#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMainWindow>

class QStackedWidget;

namespace ledgerdesk {

class AllLedgersPage;
class LedgerView;
class OpeningPage;
class Sidebar;

/// The sidebar, the menus, and one ledger at a time or the list of all.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    MainWindow();

    void open(const Result<Definition>& definition);
    /// All the saved ledgers if there are several; or else the one that was last open, or the demo.
    void start();
    /// Shows that file, to be tried, once a ledger is open.
    void offerWorker(const QString& file) { m_workerFile = file; }
    void setZone(const Zone& zone) { m_zone = zone; }

protected:
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void takeFirstSize();
    void addMenus();
    void showAllLedgers();
    void announceStuck(const QString& ledger, qint64 claims, qint64 inAll);
    void closeLedger();
    void enableLedgerActions(bool enabled);
    void askForLedger();
    void askForNewLedger();
    /// Keeps it among the saved ledgers, if it opens.
    void openAndSave(const Definition& definition);
    /// Keeps the view until its successor is ready, so that the operator does not lose their place.
    void reopen(const Result<Definition>& definition);
    void showLedger(const Ledger& ledger, bool byHand);
    void saveCopy();
    void notify(Banner::Tone tone, const QString& message);
    void setPace();
    void restyle();

    ConnectionReuse m_reuse;
    Preferences m_preferences;
    QString m_workerFile;
    DesktopColours m_desktop;
    Zone m_zone;
    LedgerMonitor m_monitor;
    Sidebar* m_sidebar;
    Banner* m_notice;
    QStackedWidget* m_pages;
    OpeningPage* m_opening;
    AllLedgersPage* m_all = nullptr;
    LedgerView* m_view = nullptr;
    QAction* m_live = nullptr;
    QList<QAction*> m_ledgerActions;
    bool m_saveOnOpening = false;
    bool m_isNewLedger = false; ///< So it is shown with what it is taken to mean.
};

} // namespace ledgerdesk
