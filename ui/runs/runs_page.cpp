#include "ui/runs/runs_page.h"

#include "core/base/csv.h"
#include "core/base/lists.h"
#include "core/base/secret_shapes.h"
#include "core/base/text.h"
#include "ui/kit/kit.h"
#include "ui/page/files_to_save.h"
#include "ui/runs/detail_pane.h"
#include "ui/runs/filter_bar.h"
#include "ui/runs/run_charts.h"
#include "ui/runs/run_model.h"
#include "ui/runs/runs_notice.h"
#include "ui/runs/tile_bar.h"

#include <QApplication>
#include <QClipboard>
#include <QItemSelectionModel>
#include <QKeySequence>
#include <QMenu>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSplitter>

namespace ledgerdesk {

RunsPage::RunsPage(Session& session, QWidget* parent)
    : Page(parent), m_session(session), m_list(session), m_model(new RunModel(this, session.ledger().table)),
      m_table(m_model->newView("runs")), m_filters(new FilterBar(session))
{
    m_model->setContext(session.ledger(), session.zone());
    m_model->hideEmptyColumns(m_table);
    auto* tiles = new TileBar(session);
    QPushButton* exporting = newButton(tr("Export…"), "export");
    QSplitter* body = newSplitter(Qt::Vertical, this);
    QSplitter* lower = newSplitter(Qt::Horizontal, body);
    auto* charts = new RunCharts(session, body);
    auto* notice = new RunsNotice(session, m_list);
    auto* list = new QWidget(lower);
    m_details = new DetailPane(session, lower);

    setContent(list, column({row({Grow{m_filters}, newRepairAllButton(), exporting}), notice, Grow{m_table}}));
    body->insertWidget(0, charts);
    body->addWidget(lower);
    lower->addWidget(list);
    lower->addWidget(m_details);
    lower->setSizes({700, 300});
    lower->setStretchFactor(0, 1);
    body->setSizes({270, 730});
    body->setCollapsible(0, true);
    setContent(this, column({tiles, Grow{body}}, 10), {0, 10, 0, 0});

    m_columns = new RunColumns(*m_model, *m_table);
    m_layout.emplace(session.ledger(), *m_columns, QList{body, lower});
    m_list.setColumns(m_columns->added());
    addTableActions();

    connect(m_columns, &RunColumns::orderPicked, this, &RunsPage::setOrder);
    connect(m_columns, &RunColumns::changed, &m_list, [this] { m_list.setColumns(m_columns->added()); });
    connect(m_filters, &FilterBar::left, this, [this] {
        m_table->setFocus();
        if (!m_table->selectionModel()->hasSelection())
            m_table->selectRow(0);
    });
    connect(exporting, &QPushButton::clicked, this, &RunsPage::requestExport);
    connect(tiles, &TileBar::duplicatesClicked, this, &RunsPage::duplicatesRequested);
    connect(m_filters, &FilterBar::failed, notice, &RunsNotice::warn);
    connect(notice, &RunsNotice::usualOrderRequested, this, [this] { setOrder({}); });
    connect(notice, &RunsNotice::auditRequested, this, &RunsPage::auditRequested);
    connect(m_details, &DetailPane::valueClicked, this, &RunsPage::offerForValue);
    connect(m_details, &DetailPane::repairRequested, this, &RunsPage::requestRepair);
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (m_updating)
            return;
        m_allMatching = false;
        showSelection();
    });
    connect(m_table, &ListView::allSelected, this, [this] {
        m_allMatching = m_list.hasMore() || m_list.hasEarlier() || m_list.isLoading();
        showSelection();
    });
    connect(m_table->verticalScrollBar(), &QScrollBar::valueChanged, this, &RunsPage::onScroll);
    m_lookAgain.setSingleShot(true);
    connect(&m_lookAgain, &QTimer::timeout, this, &RunsPage::onScroll);
    connect(&m_list, &RunList::changed, this, &RunsPage::showRuns);
    connect(&session, &Session::viewChanged, this, &RunsPage::showView);
    for (const auto signal : {&Session::zoneChanged, &Session::thresholdsChanged})
        connect(&session, signal, this, [this] { m_model->setContext(m_session.ledger(), m_session.zone()); });

    showRuns(true);
}

void RunsPage::addTableActions()
{
    for (const auto& [action, keys] : {std::pair{Action::Release, tr("Ctrl+R")},
                                       {Action::MarkDone, tr("Ctrl+D")},
                                       {Action::MarkFailed, tr("Ctrl+Shift+F")}}) {
        m_table
            ->addAction(labelOf(action) + QChar(0x2026), QKeySequence(keys), this,
                        [this, action = action] {
                            if (m_table->selectionModel()->hasSelection())
                                requestRepair(action);
                        })
            ->setVisible(m_session.ledger().definition.allowRepairs);
    }
    m_table->addAction(tr("Copy the &keys"), QKeySequence(tr("Ctrl+Shift+K")), this, [this] {
        QList<QStringList> keys;
        for (const int row : m_table->selectedRows())
            keys << QStringList(printable(m_model->items()[row].key()));
        QApplication::clipboard()->setText(tabSeparated(keys).trimmed());
    });
    m_table
        ->addAction(tr("Only this &workflow"), this,
                    [this] {
                        Filter filter = m_session.filter();
                        for (const int row : m_table->selectedRows().mid(0, 1))
                            filter.workflow = m_model->items()[row].workflow;
                        m_session.setFilter(filter);
                    })
        ->setVisible(m_model->applies(RunModel::WorkflowSection));
    auto* orders = new QMenu(tr("&Sort by"), m_table);
    auto* columns = new QMenu(tr("C&olumns"), m_table);
    columns->setObjectName("columnsMenu");
    m_columns->offerOrders(orders);
    m_columns->offerColumns(columns);
    m_table->addActions({orders->menuAction(), columns->menuAction()});
}

void RunsPage::setOrder(const RunOrder& order)
{
    m_columns->showOrder(order);
    m_list.setOrder(order);
}

bool RunsPage::focusSearch()
{
    m_filters->focusSearch();
    return true;
}

void RunsPage::requestExport()
{
    emit saveRequested(runsExport(m_session, m_list.filter()));
}

QPushButton* RunsPage::newRepairAllButton()
{
    QPushButton* button = newButton(tr("Repair all"), "repairAll");
    auto* menu = new QMenu(button);
    for (const Action action : {Action::Release, Action::MarkDone, Action::MarkFailed})
        menu->addAction(labelOf(action) + QChar(0x2026), this,
                        [this, action] { emit repairRequested({action, RepairMatching{action, m_list.filter()}}); });
    menu->addSeparator();
    menu->addAction(tr("By the evidence…"), this,
                    [this] { emit repairRequested({Action::Release, Reconcile{m_list.filter()}}); });
    menu->addAction(tr("Deliver again…"), this,
                    [this] { emit repairRequested({Action::Deliver, DeliverRuns{{}, m_list.filter()}}); });
    button->setMenu(menu);
    button->setProperty("hasMenu", true);
    button->setToolTip(tr("Repair every run that matches the filter, after a preview"));
    const auto follow = [this, button] {
        button->setEnabled(m_session.filter() != Filter() && m_session.ledger().definition.allowRepairs);
    };
    connect(&m_session, &Session::filterChanged, button, follow);
    follow();
    return button;
}

void RunsPage::offerForValue(const Row& row, const Leaf& value)
{
    auto* menu = new QMenu(this);
    menu->setObjectName("valueMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Show it as a &column"), this, [this, value] { m_columns->show(value.path); });
    menu->addAction(tr("Only runs with this &value"), this,
                    [this, value] {
                        Filter filter = m_session.filter();
                        filter.where << Where{value.path, value.value};
                        m_session.setFilter(filter);
                    })
        ->setEnabled(!value.value.isEmpty() && !value.value.contains(secretMask()));
    menu->addAction(tr("This is the &amount…"), this, [this, row, value] { emit amountPointedAt(row, value.path); })
        ->setVisible(Decimal::parse(value.value).has_value());
    menu->addAction(tr("&Look it up in a table or a file…"), this, [this, value] { emit lookUpRequested(value.path); });
    menu->addAction(tr("Co&py"), this, [value] { QApplication::clipboard()->setText(value.value); });
    menu->popup(QCursor::pos());
}

void RunsPage::requestRepair(Action action)
{
    if (m_allMatching)
        return emit repairRequested({action, RepairMatching{action, m_list.filter()}});
    const QList<RunRef> selected =
        listOf(m_table->selectedRows(), [this](int row) { return refOf(m_model->items()[row]); });
    emit repairRequested({action, RepairSelected{{action, selected}}});
}

void RunsPage::showRuns(bool restarted)
{
    {
        const QScopedValueRollback updating(m_updating, true);
        if (restarted) {
            m_allMatching = false;
            m_model->setItems({});
            m_columns->showFound(!m_list.filter().find.isEmpty());
        }
        const bool wasEmpty = m_model->rowCount() == 0;
        m_model->setNow(m_session.now());
        m_model->setItems(m_list.runs());
        if (m_allMatching)
            m_table->QTableView::selectAll();
        else if (m_list.runs().size() == 1 && (restarted || wasEmpty) && m_session.filter().isSearch())
            m_table->selectRow(0);
    }
    m_table->setEmptyText(whyEmpty());
    showSelection();

    if (!m_list.error())
        QTimer::singleShot(0, this, &RunsPage::onScroll);
}

void RunsPage::onScroll()
{
    if (m_updating)
        return;
    const QScrollBar* bar = m_table->verticalScrollBar();
    const QList<int> selected = m_allMatching ? QList<int>() : m_table->selectedRows();
    const int bottom = bar->value() > 0 ? bar->value() + bar->pageStep() : 0;
    m_list.hold(bar->value(), selected.isEmpty() ? bottom : std::max(bottom, selected.last() + 1));
    if (m_list.isBusy() && !m_list.error()) // It takes no request now, and a bar at its end sends no further one.
        return m_lookAgain.start(50ms);
    constexpr int margin = 40;
    if (bar->value() < margin)
        m_list.fetchEarlier();
    else if (bar->value() + bar->pageStep() > m_model->rowCount() - margin)
        m_list.fetchMore();
}

void RunsPage::showSelection()
{
    const QList<int> rows = m_table->selectedRows();
    const std::optional<FilterFigures>& view = m_session.view();
    const bool hasBreakdown = view && view->filter.stuck && view->stuckByWorkflow.size() > 1;
    m_details->setVisible(m_allMatching || !rows.isEmpty() ||
                          hasBreakdown); // Otherwise the table has more use for the room.
    if (m_allMatching)
        return m_details->showMany(
            tr("All matching runs"),
            tr("Every run that matches the filter, not only those on screen. The preview lists them."));
    if (rows.size() == 1)
        return m_details->showRun(m_model->items()[rows.first()]);
    if (rows.isEmpty())
        return m_details->showNothing(tr("Stuck, by workflow"),
                                      hasBreakdown ? describeStuck(view->stuckByWorkflow).join('\n') : QString());
    QMap<QString, qint64> byState;
    for (const int row : rows)
        ++byState[printable(elided(m_session.ledger().stateLabel(m_model->items()[row], m_session.now()), 40))];
    m_details->showMany(tr("%1 selected").arg(countedRuns(rows.size())),
                        textsOf(byState.keys().mid(0, 10), [&](const QString& state) {
                            return state + ": " + formatCount(byState[state]);
                        }).join('\n'));
}

QString RunsPage::whyEmpty() const
{
    const Filter filter = m_list.filter();
    if (m_list.error())
        return m_list.error()->kind == Error::Kind::Refused ? QString() : tr("The runs could not be read.");
    if (m_list.isLoading())
        return filter.isSearch() ? tr("Searching…") : tr("Loading…");
    if (filter == Filter())
        return m_session.ledger().table.hidesRows ? tr("This role sees no rows. Row-level security may be hiding them.")
                                                  : tr("This ledger has no runs yet. They appear here as they arrive.");
    if (filter == Filter{.stuck = true})
        return tr("Nothing is stuck: no claim has been silent for over %1.")
            .arg(m_session.ledger().thresholds.describe());
    Filter others = filter;
    others.keys.clear();
    others.search.clear();
    others.find.clear();
    const QString none = filter.find.isEmpty() ? tr("No run has such a key, at any time.")
                                               : tr("No run has that anywhere in its row, at any time.");
    if (const QStringList narrowing = describe(others); filter.looksForKeys() || !filter.find.isEmpty())
        return narrowing.isEmpty() ? none
                                   : tr("None among: %1.\nIt may be in a run that this filter hides.")
                                         .arg(printable(elided(narrowing.join(", "), 120)));
    return tr("No runs match. Clear the filters to see them all.");
}

void RunsPage::showView()
{
    m_model->setNow(m_session.now());
    m_table->setEmptyText(whyEmpty());
    showSelection();
}

} // namespace ledgerdesk
