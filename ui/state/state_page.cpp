#include "ui/state/state_page.h"

#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/service/database_service.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/state/state_dialogs.h"

#include <QHeaderView>
#include <QItemSelectionModel>

namespace ledgerdesk {

namespace {

constexpr qsizetype mostListed = 5000;

} // namespace

StatePage::StatePage(Session& session, QWidget* parent)
    : Page(parent), m_session(session), m_jobs(session.scheduler(), Priority::Request, 4s),
      m_model(new EntryModel(this)),
      m_search(newField(tr("Search by key, or for an id in a list or a mapping"), "stateSearch")),
      m_workflow(newChoice(tr("Workflow"), "stateWorkflow")), m_kind(newChoice(tr("Kind"), "stateKind")),
      m_notice(new Banner("stateNotice")), m_table(new ListView(m_model, {92, 160, 160, 92, 84, 120}, "entries"))
{
    m_table->setAccessibleName(tr("State entries"));
    m_table->setEmptyText(tr("Loading…"));
    m_search->addAction(iconOf(Glyph::Search), QLineEdit::LeadingPosition);
    m_workflow->addItem(tr("All workflows"));
    m_workflow->setMinimumWidth(170);
    m_kind->addItem(tr("All kinds"));
    for (const EntryKind kind : valuesOf<EntryKind>())
        addChoice(m_kind, labelOf(kind), kind);
    QPushButton* purge = newButton(tr("Clean up…"), "purge");
    QSplitter* body = newSplitter(Qt::Horizontal, this);
    m_pane = new EntryPane(session, body);
    body->insertWidget(0, m_table);
    body->setSizes({720, 280});
    body->setStretchFactor(0, 1);
    setContent(this, column({row({Grow{m_search}, m_workflow, m_kind, purge}), m_notice, Grow{body}}), {0, 10, 0, 0});
    const auto offerPurge = [this, purge] {
        purge->setVisible(m_session.ledger().definition.allowRepairs && m_session.workflowData()->hasAges());
    };
    offerPurge();
    connect(&session, &Session::workflowDataFound, this, offerPurge);
    connect(&session, &Session::workflowDataFound, this, &StatePage::load);
    m_table->sortOnClick(EntryModel::WorkflowSection);
    connect(m_table->horizontalHeader(), &QHeaderView::sortIndicatorChanged, this, [this] {
        m_model->setItems({});
        m_table->setEmptyText(tr("Loading…"));
        load();
    });

    connect(purge, &QPushButton::clicked, this, [this] {
        askForPurge(*m_session.workflowData(), workflow(), this,
                    [this](const RepairIntent& intent) { emit repairRequested(intent); });
    });
    connect(m_search, &QLineEdit::textChanged, this, &StatePage::load);
    for (const QComboBox* choice : {m_workflow, m_kind})
        connect(choice, &QComboBox::activated, this, &StatePage::load);
    // The model may be in the middle of a change.
    connect(m_table->selectionModel(), &QItemSelectionModel::selectionChanged, this, &StatePage::showSelection,
            Qt::QueuedConnection);
    connect(m_pane, &EntryPane::repairRequested, this, &Page::repairRequested);
    connect(m_pane, &EntryPane::dataTableRequested, this,
            [this](const TableName& rows) { emit ledgerRequested(m_session.workflowData()->dataTable(rows)); });
    connect(&session, &Session::rowsChanged, this, &StatePage::load);
    connect(&session, &Session::summaryChanged, this, [this] {
        if (isVisible())
            m_jobs.repeat([this] { load(); });
    });
}

bool StatePage::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
    return true;
}

void StatePage::showEvent(QShowEvent* /*event*/)
{
    load();
}

std::optional<QString> StatePage::workflow() const
{
    return m_workflow->currentIndex() > 0 ? std::optional(m_workflow->currentData().toString()) : std::nullopt;
}

void StatePage::load()
{
    if (!isVisible())
        return;
    const EntryQuery query{.workflow = workflow(),
                           .kinds = m_kind->currentIndex() > 0 ? QList{chosen<EntryKind>(m_kind)} : QList<EntryKind>(),
                           .search = m_search->text().trimmed(),
                           .limit = mostListed,
                           .order = {EntryModel::orderAt(m_table->horizontalHeader()->sortIndicatorSection()),
                                     m_table->horizontalHeader()->sortIndicatorOrder() == Qt::DescendingOrder}};
    m_jobs.replace(
        this,
        [workflowData = *m_session.workflowData(), query](Job& job) {
            return DatabaseService{{{}, workflowData}, job.stop()}.entries(query);
        },
        [this](const Result<EntryList>& list) { showList(list); });
}

void StatePage::showList(const Result<EntryList>& list)
{
    if (!list) {
        m_table->setEmptyText(tr("The state could not be read."));
        return m_notice->say(Banner::Tone::Error, list.error().message);
    }
    QStringList notes = list->problems;
    if (list->leftOut > 0)
        notes << tr("%1 more are not listed. Search, or pick a workflow or a kind.").arg(formatCount(list->leftOut));
    m_notice->say(Banner::Tone::Note, notes.join('\n'));
    for (const QString& name : list->workflows) {
        if (m_workflow->findData(name) < 0)
            m_workflow->addItem(printable(elided(name, 40)), name);
    }
    const bool narrowed = workflow() || m_kind->currentIndex() > 0 || !m_search->text().isEmpty();
    m_table->setEmptyText(narrowed ? tr("No entry matches, and no list has seen such an id.")
                                   : tr("The workflows remember nothing here yet."));
    m_model->setNow(list->now);
    m_model->setItems(list->entries);
    showSelection();
}

void StatePage::showSelection()
{
    Entries selected = listOf(m_table->selectedRows(), [this](int row) { return m_model->items()[row]; });
    m_pane->showEntries(selected);
}

} // namespace ledgerdesk
