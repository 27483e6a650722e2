#include "ui/ledger/ledger_view.h"

#include "core/base/text.h"
#include "core/model/reading.h"
#include "core/model/rules/rules.h"
#include "core/service/command_text.h"
#include "core/service/known_setup.h"
#include "core/service/plan_files.h"
#include "core/service/saved_ledgers.h"
#include "ui/connect/n8n_dialog.h"
#include "ui/health/health_page.h"
#include "ui/incident/amount_dialog.h"
#include "ui/incident/destination_dialog.h"
#include "ui/incident/evidence_dialog.h"
#include "ui/kit/banner.h"
#include "ui/kit/caption.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/kit/lazy_widget.h"
#include "ui/kit/zone_box.h"
#include "ui/ledger/range_box.h"
#include "ui/ledger/reading_card.h"
#include "ui/ledger/status_line.h"
#include "ui/ledger/views_button.h"
#include "ui/ledger/worker_dialog.h"
#include "ui/overview/overview_page.h"
#include "ui/page/files_to_save.h"
#include "ui/repairs/repair_dialog.h"
#include "ui/repairs/repairs_page.h"
#include "ui/repairs/trigger_dialog.h"
#include "ui/runs/runs_page.h"
#include "ui/state/state_page.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QStackedWidget>
#include <QTabWidget>

namespace ledgerdesk {

// Each move to a new parent restyles all that is inside, so the large parts are made where they will stay.
LedgerView::LedgerView(const Ledger& ledger, const Zone& zone, QWidget* parent)
    : QWidget(parent), m_session(ledger, zone), m_lock(newButton({}, "lock")), m_trouble(new Banner("trouble")),
      m_incidents(new Banner("incidents")), m_reading(new ReadingCard(ledger)), m_tabs(new QTabWidget(this)),
      m_runs(new RunsPage(m_session, m_tabs->findChild<QStackedWidget*>()))
{
    m_tabs->setObjectName("tabs");
    m_tabs->addTab(adopt(m_runs), tr("Runs"));
    const QWidget* overview = addPage<OverviewPage>(tr("Overview"));
    m_repairsTab = addPage<RepairsPage>(tr("Repairs"));
    const int stateTab = m_tabs->indexOf(addPage<StatePage>(tr("State")));
    offerTab(m_tabs, stateTab, false);
    addPage<HealthPage>(tr("Health"));
    connect(&m_session, &Session::workflowDataFound, this,
            [this, stateTab] { offerTab(m_tabs, stateTab, !m_session.workflowData()->isEmpty()); });
    auto* cautions = new Banner("cautions");
    cautions->say(Banner::Tone::Warning, ledger.cautions().join('\n'),
                  ledger.zoneIsGuessed() ? tr("Confirm the zone…") : QString(), [this] { editMapping(); });
    auto* range = new RangeBox(m_session);
    auto* status = new StatusLine(m_session);
    setContent(this, column({newHeading(range), m_trouble, cautions, m_incidents, m_reading, Grow{m_tabs}, status}, 4),
               {16, 10, 16, 4});
    const auto followTab = [this, range, status, overview] {
        const bool filtered = m_tabs->currentWidget() == m_runs || m_tabs->currentWidget() == overview;
        range->setEnabled(filtered && m_session.ledger().mapping.firstSeen());
        using enum StatusLine::Counting;
        const StatusLine::Counting counting = m_tabs->currentWidget() == m_runs ? MatchingRuns : RunsInRange;
        status->setCounting(filtered ? counting : Nothing);
    };
    connect(m_tabs, &QTabWidget::currentChanged, range, followTab);
    followTab();

    connect(m_runs, &RunsPage::duplicatesRequested, this, [this] { editMapping(MappingDialog::Page::Duplicates); });
    connect(m_runs, &RunsPage::auditRequested, this, &LedgerView::showRepair);
    connect(m_runs, &RunsPage::lookUpRequested, this, [this](const QString& path) {
        setUp({Action::Release,
               Reconcile{{.stuck = true, .workflow = m_session.filter().workflow}, {.sources = {{.from = path}}}}});
    });
    connect(m_runs, &RunsPage::amountPointedAt, this, [this](const Row& row, const QString& path) {
        auto* dialog = new AmountDialog(m_session.ledger(), row, path, this);
        connect(dialog, &AmountDialog::ready, this,
                [this](const Definition& definition) { saveAndGoOn(definition, {}); });
        present(dialog);
    });
    connect(&m_session, &Session::incidentsChanged, this, &LedgerView::showIncidents);
    connect(&m_session, &Session::summaryChanged, this, &LedgerView::showTrouble);

    connect(&m_session.lock(), &RepairLock::changed, this, &LedgerView::showLock);
    connect(&m_session, &Session::outdated, this, [this](const Ledger& remapped) {
        if (!findChild<QDialog*>())
            emit replacementReady(remapped);
    });
    connect(m_reading, &ReadingCard::answered, this, &LedgerView::answer);
    connect(m_reading, &ReadingCard::correctionRequested, this, [this] { editMapping(); });
    connect(m_reading, &ReadingCard::workerOffered, this, [this] { learnFromWorker(); });
    connect(m_reading, &ReadingCard::closed, this, [this] { m_waitingRepair.reset(); });
    if (!ledger.doubts.isEmpty())
        showReading();
    showLock();
    setFocusProxy(m_runs->findChild<QWidget*>("search"));
}

// The children refer to the session, which as a member would go before them.
LedgerView::~LedgerView()
{
    m_tabs->blockSignals(true); // Its current tab changes as its pages go.
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

template <class Kind>
QWidget* LedgerView::addPage(const QString& title)
{
    auto* tab = new LazyWidget([this](QWidget* place) { return adopt(new Kind(m_session, place)); });
    m_tabs->addTab(tab, title);
    return tab;
}

Page* LedgerView::adopt(Page* page)
{
    connect(page, &Page::repairRequested, this, &LedgerView::repair);
    connect(page, &Page::ledgerRequested, this, &LedgerView::ledgerRequested);
    connect(page, &Page::saveRequested, this,
            [this](const FileToSave& file) { present(new SaveDialog(m_session.scheduler(), file, this)); });
    // The page may be in the middle of using what a new filter replaces.
    connect(page, &Page::runsRequested, this, &LedgerView::showRuns, Qt::QueuedConnection);
    return page;
}

QLayout* LedgerView::newHeading(QWidget* range)
{
    const Ledger& ledger = m_session.ledger();
    QLabel* place = newCaption();
    if (ledger.title() != ledger.table.name.text() && ledger.table.dataTable.isEmpty())
        place->setText(printable(ledger.table.name.text()));
    QPushButton* reading =
        newButton(ledger.doubts.isEmpty() ? tr("How it is read")
                                          : counted(ledger.doubts.size(), tr("%1 question"), tr("%1 questions")),
                  "howRead");
    auto* zone = new ZoneBox(tr("The zone in which times are shown"), "zone");
    zone->setZone(m_session.zone());
    auto* views = new ViewsButton(m_session, *m_runs);
    connect(views, &ViewsButton::shown, this, [this] { m_tabs->setCurrentWidget(m_runs); });
    m_lock->setCheckable(true);
    m_lock->setEnabled(ledger.definition.allowRepairs);
    connect(m_lock, &QPushButton::clicked, this, &LedgerView::toggleLock);
    connect(reading, &QPushButton::clicked, this, &LedgerView::showReading);
    connect(zone, &ZoneBox::picked, this, [this, zone] { m_session.setZone(*zone->zone()); });
    return row({newLabel(printable(elided(ledger.title(), 32)), Look::Title, "ledgerTitle"),
                newEnvironmentBadge(ledger.definition.environment), Grow{place}, views, range, zone, reading, m_lock});
}

void LedgerView::carryOn(const LedgerView& earlier)
{
    m_session.setFilter(earlier.m_session.filter());
    if (earlier.m_session.span())
        m_session.setSpan(earlier.m_session.span());
    const Ledger& old = earlier.m_session.ledger();
    const Ledger& ledger = m_session.ledger();
    if (earlier.m_waitingRepair && old.mapping.key == ledger.mapping.key && old.identity() == ledger.identity()) {
        const Result<> ready = checkAnswers(ledger, earlier.m_waitingRepair->action);
        if (!ready && ready.error().kind == Error::Kind::Unanswered && ledger.definition != old.definition)
            askBefore(*earlier.m_waitingRepair);
        else
            repair(*earlier.m_waitingRepair);
    } else if (!earlier.m_reading->isHidden()) {
        showReading(); // So that what an answer has changed can be seen.
    }
}

void LedgerView::editMapping(MappingDialog::Page page)
{
    auto* dialog = new MappingDialog(m_session.ledger().definition, m_session.zone(), page, this);
    if (const std::optional<WorkflowData>& workflowData = m_session.workflowData();
        workflowData && std::ranges::any_of(workflowData->repairable(), &Ledger::zoneIsGuessed))
        dialog->askForZone();
    connect(dialog, &MappingDialog::saved, this, &LedgerView::definitionChanged);
    connect(dialog, &QDialog::rejected, this, [this] { m_waitingRepair.reset(); });
    connect(dialog, &MappingDialog::triggerRequested, this, [this, dialog](Action action) {
        auto* trigger = new TriggerDialog(m_session, action, dialog);
        connect(trigger, &QDialog::accepted, dialog, &MappingDialog::refresh);
        connect(trigger, &QDialog::accepted, dialog,
                [this, dialog] { connect(dialog, &QDialog::rejected, this, &LedgerView::reopenRequested); });
        present(trigger);
    });
    present(dialog);
}

void LedgerView::repair(RepairIntent intent)
{
    if (!completeFrom(m_session.ledger().definition, intent.request))
        return setUp(intent);
    auto* dialog = new RepairDialog(m_session, intent, this);
    connect(dialog, &RepairDialog::answersRequested, this, [this, intent] { askBefore(intent); });
    connect(dialog, &RepairDialog::setupRequested, this, [this, intent] { setUp(intent); });
    connect(dialog, &RepairDialog::nextRequested, this, &LedgerView::repair);
    present(dialog);
}

void LedgerView::setUp(const RepairIntent& intent)
{
    const auto goOn = [this, intent](const Definition& definition, const auto& request) {
        saveAndGoOn(definition, RepairIntent{intent.action, request, {}, intent.reason});
    };
    if (const auto* delivery = std::get_if<DeliverRuns>(&intent.request)) {
        auto* dialog = new DestinationDialog(m_session.ledger(), *delivery, this);
        connect(dialog, &DestinationDialog::ready, this,
                [goOn](const Definition& definition, const DeliverRuns& request) { goOn(definition, request); });
        return present(dialog);
    }
    auto* dialog = new EvidenceDialog(m_session, std::get<Reconcile>(intent.request), this);
    connect(dialog, &EvidenceDialog::ready, this,
            [goOn](const Definition& definition, const Reconcile& request) { goOn(definition, request); });
    present(dialog);
}

void LedgerView::saveAndGoOn(const Definition& definition, const std::optional<RepairIntent>& intent)
{
    if (intent && definition == m_session.ledger().definition)
        return repair(*intent);
    const Result<Definition> saved = saveLedger(definition);
    if (!saved)
        return m_trouble->say(Banner::Tone::Error, saved.error().message);
    if (intent)
        m_waitingRepair = intent;
    emit definitionChanged(*saved);
}

void LedgerView::judge(const QString& file)
{
    repair({Action::Release, Reconcile{{.stuck = true, .workflow = m_session.filter().workflow}, {.file = file}}});
}

void LedgerView::applyPlan(const QString& path)
{
    m_reader.replace(
        this, [path](Job&) { return readPlanFile(path); },
        [this, path](const Result<Plan>& plan) {
            if (!plan)
                return m_incidents->say(Banner::Tone::Error, plan.error().message);
            const auto resume = [this, saved = *plan](const QString& evidence) {
                const Ledger table =
                    tableOfPlan({m_session.ledger(), m_session.workflowData().value_or(WorkflowData())}, saved);
                repair({saved.actions.value(0), ResumePlan{saved, evidence},
                        saved.holds == Holds::Runs ? std::nullopt : std::optional(table), saved.reason});
            };
            const QString name = QFileInfo(plan->grounds.value_or(Grounds()).file).fileName();
            if (const QFileInfo beside(QFileInfo(path).dir(), name); name.isEmpty() || beside.isFile())
                return resume(name.isEmpty() ? QString() : beside.filePath());
            auto* dialog =
                new QFileDialog(this, tr("Where is %1, which this plan was made from?").arg(printable(name)));
            connect(dialog, &QFileDialog::fileSelected, this, resume);
            present(dialog);
        });
}

void LedgerView::showRepair(const QString& search)
{
    m_tabs->setCurrentWidget(m_repairsTab);
    m_repairsTab->findChild<RepairsPage*>()->search(search);
}

void LedgerView::showIncidents()
{
    const QList<Incident>& incidents = m_session.openIncidents();
    Incident all;
    for (const Incident& incident : incidents)
        all.owed << incident.owed;
    const QString money = all.owedPile().totals.text();
    const QString keys =
        counted(all.owed.size(), tr("%1 released key has yet to be done"), tr("%1 released keys have yet to be done"));
    m_incidents->say(std::ranges::any_of(all.owed, &OwedKey::isOverdue) ? Banner::Tone::Warning : Banner::Tone::Note,
                     incidents.isEmpty() ? QString() : keys + (money.isEmpty() ? QString() : ": " + money) + '.',
                     tr("Show the repair"), [this, id = incidents.value(0).repair.id] { showRepair(id); });
}

void LedgerView::showReading()
{
    m_reading->unfold();
}

void LedgerView::askBefore(const RepairIntent& intent)
{
    const Ledger& ledger = m_session.ledger();
    if (intent.table)
        return editMapping();
    m_waitingRepair = intent;
    if (const Doubt* barring = doubtThatBars(ledger, Action::Release))
        m_reading->ask(*barring, ledger.doubts.size() - 1);
    else if (!ledger.definition.answers.releaseBy && intent.action != Action::MarkDone)
        m_reading->ask(releaseQuestion(ledger));
    else if (ledger.zoneIsGuessed())
        editMapping();
    else // The repair's own rows raised it.
        m_session.examineAgain();
}

void LedgerView::answer(const Doubt& question, const QString& answer)
{
    saveAndGoOn(answered(m_session.ledger().definition, question, answer), {});
}

void LedgerView::learnFromWorker(const QString& file)
{
    auto* dialog = new WorkerDialog(m_session.ledger(), this);
    connect(dialog, &WorkerDialog::saved, this, &LedgerView::definitionChanged);
    if (!file.isEmpty())
        dialog->load(file);
    present(dialog);
}

void LedgerView::linkN8n()
{
    auto* dialog = new N8nDialog(m_session.ledger().definition, this);
    connect(dialog, &N8nDialog::saved, this, &LedgerView::definitionChanged);
    present(dialog);
}

void LedgerView::exportRuns()
{
    m_runs->requestExport();
}

void LedgerView::saveReport()
{
    present(new SaveDialog(m_session.scheduler(), report(m_session), this));
}

void LedgerView::showRuns(const Filter& filter)
{
    m_session.setFilter(filter);
    m_tabs->setCurrentWidget(m_runs);
}

void LedgerView::copyAsCommand()
{
    QApplication::clipboard()->setText(
        listCommandFor(m_session.ledger(), m_runs->runList().filter(), m_session.zone()));
}

void LedgerView::focusSearch()
{
    if (auto* page = m_tabs->currentWidget()->findChild<Page*>(); page && page->focusSearch())
        return;
    m_tabs->setCurrentWidget(m_runs);
    m_runs->focusSearch();
}

void LedgerView::toggleLock()
{
    if (m_session.lock().isUnlocked() || !m_session.ledger().definition.allowRepairs)
        m_session.lock().lock();
    else
        m_session.lock().unlock();
}

void LedgerView::showLock()
{
    const RepairLock& lock = m_session.lock();
    const bool allowed = m_session.ledger().definition.allowRepairs;
    m_lock->setChecked(lock.isUnlocked());
    m_lock->setIcon(iconOf(lock.isUnlocked() ? Glyph::Unlocked : Glyph::Locked));
    const QString state =
        !lock.isUnlocked()
            ? tr("Read-only")
            : tr("Unlocked · %1").arg(formatAge(std::chrono::ceil<std::chrono::minutes>(lock.remaining())));
    m_lock->setText(!allowed && !m_session.ledger().definition.address.isCopied() ? tr("Repairs forbidden") : state);
    const QString onClick =
        lock.isUnlocked() ? tr("Lock again") : tr("Unlock repairs, until a quarter of an hour passes without one");
    m_lock->setToolTip(allowed ? onClick : checkAnswers(m_session.ledger(), Action::Release).error().message);
}

void LedgerView::showTrouble()
{
    const LiveSummary& live = m_session.live();
    if (!live.error() || live.counting())
        return m_trouble->clear();
    if (live.error()->kind == Error::Kind::Cancelled) {
        const QString stopped = live.summary().isComplete()
                                    ? QString()
                                    : tr("Counting was stopped, so the figures cover only the newest runs.");
        return m_trouble->say(Banner::Tone::Warning, stopped, tr("Count again"), [this] { m_session.recount(); });
    }
    const QString age =
        live.summary().slices.isEmpty()
            ? QString()
            : tr(" What you see is from %1.").arg(m_session.zone().format(live.summary().now, DateStyle::None));
    m_trouble->say(Banner::Tone::Error, live.error()->message + age, tr("Open again"),
                   [this] { emit reopenRequested(); });
}

} // namespace ledgerdesk
