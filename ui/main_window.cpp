#include "ui/main_window.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/service/demo.h"
#include "core/service/plan_files.h"
#include "core/service/saving.h"
#include "ui/all_ledgers_page.h"
#include "ui/connect/connect_dialog.h"
#include "ui/connect/new_ledger_dialog.h"
#include "ui/connect/opening_page.h"
#include "ui/kit/banner.h"
#include "ui/kit/kit.h"
#include "ui/kit/notify.h"
#include "ui/kit/shortcut_sheet.h"
#include "ui/kit/theme.h"
#include "ui/ledger/ledger_view.h"
#include "ui/sidebar.h"

#include <QAction>
#include <QActionGroup>
#include <QCloseEvent>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QFileDialog>
#include <QFileInfo>
#include <QKeySequence>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QUrl>

namespace ledgerdesk {

namespace {

Appearance appearanceIn(const Preferences& preferences)
{
    return fromName<Appearance>(preferences.appearance).value_or(Appearance::System);
}

QString droppedFile(const QDropEvent* event)
{
    const QList<QUrl> urls = event->mimeData()->urls();
    return urls.size() == 1 ? urls.first().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow()
    : m_preferences(Preferences::load()), m_zone(Zone::named(m_preferences.zone).value_or(Zone::local()))
{
    restyle();
    connect(&m_desktop, &DesktopColours::changed, this, &MainWindow::restyle);
    m_sidebar = new Sidebar(m_monitor);
    m_notice = new Banner("notice");
    m_pages = new QStackedWidget;
    m_opening = new OpeningPage;
    m_pages->addWidget(m_opening);
    setCentralWidget(widgetOf(row({m_sidebar, Grow{widgetOf(column({m_notice, Grow{m_pages}}, 0))}}, 0)));
    setWindowIcon(QIcon(":/icons/ledgerdesk.png"));
    setAcceptDrops(true);
    addMenus();
    if (!restoreGeometry(m_preferences.geometry))
        takeFirstSize();

    connect(m_sidebar, &Sidebar::picked, this, &MainWindow::open);
    connect(m_sidebar, &Sidebar::allPicked, this, &MainWindow::showAllLedgers);
    connect(&m_monitor, &LedgerMonitor::newlyStuck, this, &MainWindow::announceStuck);
    connect(&m_monitor, &LedgerMonitor::lost, this, [this](const QString& ledger, const QString& why) {
        notifyDesktop(this, tr("%1 cannot be read").arg(printable(ledger)), why);
    });
    connect(m_sidebar, &Sidebar::otherRequested, this, &MainWindow::askForLedger);
    connect(m_opening, &OpeningPage::otherRequested, this, &MainWindow::askForLedger);
    connect(m_opening, &OpeningPage::opened, this, &MainWindow::showLedger);
    connect(m_sidebar, &Sidebar::failed, this,
            [this](const QString& message) { notify(Banner::Tone::Error, message); });
    connect(m_opening, &OpeningPage::passwordNotSaved, this, [this] {
        notify(Banner::Tone::Note,
               tr("No keychain took the password, so it was not saved. You will be asked for it next time."));
    });
}

void MainWindow::takeFirstSize()
{
    constexpr QSize roomy(1360, 820);
    const QSize room = screen()->availableSize();
    resize(roomy.boundedTo(room));
    if (size() != roomy) // How much room the frame takes, only the window manager knows.
        setWindowState(Qt::WindowMaximized);
}

void MainWindow::addMenus()
{
    const auto addForLedger = [this](QMenu* menu, const QString& text, const QKeySequence& keys, auto function) {
        m_ledgerActions << menu->addAction(text, keys, this, function);
    };
    QMenu* ledger = menuBar()->addMenu(tr("&Ledger"));
    ledger->addAction(tr("&Open…"), QKeySequence::Open, this, &MainWindow::askForLedger);
    ledger->addAction(tr("&New ledger…"), QKeySequence::New, this, &MainWindow::askForNewLedger);
    ledger->addSeparator();
    addForLedger(ledger, tr("&Mapping…"), tr("Ctrl+M"), [this] { m_view->editMapping(); });
    addForLedger(ledger, tr("Learn from the &worker…"), {}, [this] { m_view->learnFromWorker(); });
    addForLedger(ledger, tr("&Link n8n…"), tr("Ctrl+K"), [this] { m_view->linkN8n(); });
    ledger->addSeparator();
    addForLedger(ledger, tr("&Judge the stuck runs by evidence…"), tr("Ctrl+J"), [this] { m_view->judge(); });
    addForLedger(ledger, tr("&Apply a saved plan…"), {}, [this] {
        auto* dialog = new QFileDialog(m_view, tr("A saved plan"), {}, tr("Plans (*.json);;Any file (*)"));
        connect(dialog, &QFileDialog::fileSelected, m_view, &LedgerView::applyPlan);
        present(dialog);
    });
    ledger->addSeparator();
    addForLedger(ledger, tr("&Save a ledger file for a teammate…"), QKeySequence::SaveAs, [this] { saveCopy(); });
    addForLedger(ledger, tr("&Export matching runs…"), tr("Ctrl+E"), [this] { m_view->exportRuns(); });
    addForLedger(ledger, tr("&Report…"), QKeySequence::Print, [this] { m_view->saveReport(); });
    addForLedger(ledger, tr("&Unlock or lock repairs"), tr("Ctrl+L"), [this] { m_view->toggleLock(); });
    ledger->addSeparator();
    ledger->addAction(tr("&Quit"), tr("Ctrl+Q"), this, &QWidget::close);

    QMenu* view = menuBar()->addMenu(tr("&View"));
    view->addAction(tr("&All ledgers"), tr("Ctrl+Shift+A"), this, &MainWindow::showAllLedgers);
    addForLedger(view, tr("&Search"), QKeySequence::Find, [this] { m_view->focusSearch(); });
    addForLedger(view, tr("Show what is s&tuck"), tr("Ctrl+Shift+T"), [this] { m_view->showRuns({.stuck = true}); });
    addForLedger(view, tr("&Clear the filters"), tr("Ctrl+0"), [this] { m_view->showRuns({}); });
    addForLedger(view, tr("Copy as co&mmand"), tr("Ctrl+Shift+C"), [this] { m_view->copyAsCommand(); });
    addForLedger(view, tr("&Recount everything"), Qt::Key_F5, [this] { m_view->session().recount(); });
    m_live = view->addAction(tr("&Live refresh"), this, &MainWindow::setPace);
    m_live->setCheckable(true);
    m_live->setChecked(true);
    view->addSeparator();
    auto* appearances = new QActionGroup(this);
    for (const Appearance appearance : valuesOf<Appearance>()) {
        const QString text =
            std::array{tr("System colours"), tr("Light"), tr("Dark")}.at(static_cast<size_t>(appearance));
        QAction* action = appearances->addAction(view->addAction(text, this, [this, appearance] {
            m_preferences.appearance = nameOf(appearance);
            restyle();
        }));
        action->setCheckable(true);
        action->setChecked(appearance == appearanceIn(m_preferences));
    }

    QMenu* help = menuBar()->addMenu(tr("&Help"));
    help->addAction(tr("&Keyboard shortcuts"), QKeySequence::HelpContents, this, [this] { showShortcuts(this); });
    help->addAction(tr("&About"), this, [this] {
        auto* about = new QMessageBox(
            QMessageBox::NoIcon, tr("About ledgerdesk"),
            tr("ledgerdesk %1\nInspects and repairs run ledgers.\nFree software under the GPL, version 3.")
                .arg(LEDGERDESK_VERSION),
            QMessageBox::Close, this);
        about->setIconPixmap(windowIcon().pixmap(64));
        present(about);
    });
}

void MainWindow::restyle()
{
    applyTheme(appearanceIn(m_preferences), m_desktop.areDark());
}

void MainWindow::start()
{
    if (savedLedgers().size() > 1)
        return showAllLedgers();
    open(QFileInfo::exists(m_preferences.lastLedger) ? resolveLedger(m_preferences.lastLedger) : builtInDemo());
}

void MainWindow::showAllLedgers()
{
    closeLedger();
    m_opening->stop();
    if (!m_all) {
        m_all = new AllLedgersPage(m_monitor, m_pages);
        m_pages->addWidget(m_all);
        connect(
            m_all, &AllLedgersPage::picked, this, [this](const QString& file) { open(resolveLedger(file)); },
            Qt::QueuedConnection);
    }
    m_pages->setCurrentWidget(m_all);
    m_all->setFocus();
    m_sidebar->showAll();
}

void MainWindow::announceStuck(const QString& ledger, qint64 claims, qint64 inAll)
{
    notifyDesktop(this, counted(claims, tr("%1 claim has become stuck"), tr("%1 claims have become stuck")),
                  tr("%1 now has %2 stuck.").arg(printable(ledger), formatCount(inAll)));
}

void MainWindow::askForLedger()
{
    auto* dialog = new ConnectDialog(this);
    connect(dialog, &ConnectDialog::picked, this, &MainWindow::openAndSave);
    present(dialog);
}

void MainWindow::askForNewLedger()
{
    auto* dialog = new NewLedgerDialog(this);
    connect(dialog, &NewLedgerDialog::created, this, &MainWindow::openAndSave);
    present(dialog);
}

void MainWindow::openAndSave(const Definition& definition)
{
    open(definition);
    m_saveOnOpening = definition.file.isEmpty();
}

void MainWindow::closeLedger()
{
    delete std::exchange(m_view, nullptr);
    m_notice->clear();
    setWindowTitle("ledgerdesk");
    enableLedgerActions(false);
}

void MainWindow::enableLedgerActions(bool enabled)
{
    for (QAction* action : std::as_const(m_ledgerActions))
        action->setEnabled(enabled);
}

void MainWindow::open(const Result<Definition>& definition)
{
    closeLedger();
    reopen(definition);
}

void MainWindow::reopen(const Result<Definition>& definition)
{
    m_saveOnOpening = false;
    enableLedgerActions(false);
    m_pages->setCurrentWidget(m_opening);
    m_sidebar->showOpen(definition.value_or(Definition()));
    m_opening->open(definition);
}

void MainWindow::showLedger(const Ledger& ledger, bool byHand)
{
    m_isNewLedger |= ledger.definition.file.isEmpty();
    if (std::exchange(m_saveOnOpening, false) && !byHand) {
        const Result<Definition> saved = saveLedgerOnce(ledger.definition);
        if (saved)
            return reopen(saved);
        notify(Banner::Tone::Error, saved.error().message);
    }
    LedgerView* earlier = std::exchange(m_view, new LedgerView(ledger, m_zone, m_pages));
    m_pages->addWidget(m_view);

    // In a turn of its own, so that building it and painting it do not add up to a pause.
    QTimer::singleShot(3ms, m_view, [this] {
        m_pages->setCurrentWidget(m_view);
        m_view->setFocus();
    });
    if (earlier) {
        m_view->carryOn(*earlier);
        earlier->disconnect(this);
        earlier->deleteLater();
    }
    Session* session = &m_view->session();
    connect(session, &Session::zoneChanged, this, [this, session] {
        m_zone = session->zone();
        m_preferences.zone = m_zone == Zone::local() ? Preferences().zone : m_zone.name();
    });
    connect(session, &Session::viewChanged, this, [this, session] {
        const Ledger& open = session->ledger();
        if (open.isUnsure())
            m_sidebar->setStuck(open.definition, fail(open.whyUnsure().first()));
        else if (session->view()->complete)
            m_sidebar->setStuck(open.definition, session->view()->stuckInLedger);
    });
    connect(session, &Session::newlyStuck, this, [this, session](qint64 claims) {
        announceStuck(session->ledger().title(), claims, session->view()->stuckInLedger);
    });
    connect(m_view, &LedgerView::definitionChanged, this, &MainWindow::reopen);
    connect(m_view, &LedgerView::ledgerRequested, this, &MainWindow::openAndSave,
            Qt::QueuedConnection); // Which deletes the view.
    connect(m_view, &LedgerView::reopenRequested, this, [this, definition = ledger.definition] { reopen(definition); });
    connect(m_view, &LedgerView::replacementReady, this,
            [this](const Ledger& remapped) { showLedger(remapped, false); });

    setWindowTitle(tr("%1 - ledgerdesk").arg(ledger.title()).remove("[*]"));
    m_sidebar->showOpen(ledger.definition);
    if (std::exchange(m_isNewLedger, false) && ledger.mapping.basis != Basis::Stated)
        m_view->showReading();
    const bool canBeFoundAgain =
        !ledger.definition.file.isEmpty() || ledger.definition.address == builtInDemo().address;
    if (canBeFoundAgain && std::exchange(m_preferences.lastLedger, ledger.definition.file) != ledger.definition.file)
        QTimer::singleShot(1s, this, [this] {
            saveInBackground([preferences = m_preferences] { preferences.save(); });
        }); // A logout may give no time to close.
    enableLedgerActions(true);
    setPace();
    if (byHand)
        m_view->editMapping(MappingDialog::Page::Columns);
    else if (!m_workerFile.isEmpty())
        m_view->learnFromWorker(std::exchange(m_workerFile, {}));
}

void MainWindow::saveCopy()
{
    const Definition definition = m_view->session().ledger().definition;
    askWhereToSave(this, m_view->session().ledger().title() + ".toml", tr("Ledger files (*.toml)"),
                   [this, definition](const QString& path) {
                       const Result<> written = saveLedgerAs(definition, path);
                       notify(written ? Banner::Tone::Note : Banner::Tone::Error,
                              written ? tr("Saved %1. It holds no password.").arg(path) : written.error().message);
                   });
}

void MainWindow::notify(Banner::Tone tone, const QString& message)
{
    m_notice->say(tone, message, tr("Dismiss"), [this] { m_notice->clear(); });
}

void MainWindow::setPace()
{
    constexpr int whileHidden = 10;
    const int slowdown = isMinimized() ? whileHidden : 1;
    if (m_view)
        m_view->session().scheduler().setSlowdown(!m_live->isChecked() ? 0 : slowdown);
}

void MainWindow::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::WindowStateChange)
        setPace();
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    m_preferences.geometry = saveGeometry();
    waitForSaves();
    m_preferences.save();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedFile(event).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    const QString file = droppedFile(event);
    const QString suffix = QFileInfo(file).suffix().toLower();
    if (m_view && isPlanFile(file))
        return m_view->applyPlan(file);
    if (m_view && QStringList{"csv", "tsv", "txt", "xlsx", "xls"}.contains(suffix))
        return m_view->judge(file);
    if (m_view && (suffix == "sql" || suffix == "json"))
        return m_view->learnFromWorker(file);
    const Result<Definition> definition = resolveLedger(file);
    open(definition);
    m_saveOnOpening = definition && definition->file.isEmpty();
}

} // namespace ledgerdesk
