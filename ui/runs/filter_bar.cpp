#include "ui/runs/filter_bar.h"

#include "core/base/text.h"
#include "core/ledger/key_list.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QKeySequence>
#include <QListView>

namespace ledgerdesk {

FilterBar::FilterBar(Session& session)
    : m_session(session), m_search(newField({}, "search")), m_workflow(newChoice(tr("Workflow"), "workflow")),
      m_other(newButton({}, "otherFilters")), m_clear(newButton(tr("Clear filters"), "clearFilters", Look::Quiet))
{
    setContent(this, row({Grow{m_search}, m_other, m_workflow, m_clear}));
    m_search->setAccessibleName(tr("Search keys"));
    m_search->addAction(iconOf(Glyph::Search), QLineEdit::LeadingPosition);
    m_search->installEventFilter(this);
    m_workflow->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_workflow->setMinimumContentsLength(14);
    m_workflow->setVisible(session.ledger().mapping.fields.contains(Field::Workflow));
    m_workflow->addItem(tr("All workflows"));

    m_typing.setSingleShot(true);
    m_typing.setInterval(300ms);
    connect(&m_typing, &QTimer::timeout, this, &FilterBar::search);
    connect(m_search, &QLineEdit::returnPressed, this, &FilterBar::search);
    connect(m_search, &QLineEdit::textEdited, this, [this](const QString& text) {
        // A paste from the menu or by the middle button arrives as text, and the field cuts a long one short.
        if (text.size() >= m_search->maxLength()) {
            m_search->clear();
            emit failed(tr("That is too long to search for. Paste a long list with %1.")
                            .arg(QKeySequence(QKeySequence::Paste).toString()));
        } else if (!takeList(text)) {
            m_typing.start();
        }
    });
    connect(m_workflow, &QComboBox::activated, this, [this](int index) {
        Filter filter = m_session.filter();
        filter.workflow = index == 0 ? std::nullopt : std::optional(m_workflows[index - 1]);
        m_session.setFilter(filter);
    });
    connect(m_other, &QPushButton::clicked, this, [this] {
        Filter filter = m_session.filter();
        filter.age.reset();
        filter.error.clear();
        m_session.setFilter(filter);
    });
    connect(m_clear, &QPushButton::clicked, this, [this] { m_session.setFilter({}); });
    connect(&session, &Session::filterChanged, this, &FilterBar::showFilter);
    connect(&session, &Session::viewChanged, this, &FilterBar::showWorkflows);
    showFilter();
}

void FilterBar::focusSearch()
{
    m_search->setFocus();
    m_search->selectAll();
}

bool FilterBar::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::KeyPress)
        return false;
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() == Qt::Key_Down)
        emit left();
    if (key->key() == Qt::Key_Escape) {
        Filter filter = m_session.filter();
        filter.keys.clear();
        filter.search.clear();
        m_search->clear();
        m_session.setFilter(filter);
    }
    return key->matches(QKeySequence::Paste) && takeList(QApplication::clipboard()->text());
}

bool FilterBar::takeList(const QString& text)
{
    if (!text.trimmed().contains('\n') && !text.trimmed().contains('\r'))
        return false;
    m_typing.stop();
    m_search->setText(m_session.filter().search);
    const Result<QStringList> keys = parseKeyList(text);
    if (!keys) {
        emit failed(keys.error().message);
        return true;
    }
    Filter filter = m_session.filter();
    filter.keys = *keys;
    filter.search.clear();
    m_session.setFilter(filter);
    return true;
}

void FilterBar::search()
{
    m_typing.stop();
    Filter filter = m_session.filter();
    filter.search = m_search->text().trimmed();
    if (!filter.search.isEmpty())
        filter.keys.clear();
    m_session.setFilter(filter);
}

void FilterBar::showFilter()
{
    const Filter& filter = m_session.filter();
    if (!m_typing.isActive() && m_search->text().trimmed() != filter.search)
        m_search->setText(filter.search);
    m_search->setPlaceholderText(filter.keys.isEmpty() ? tr("Search keys, or paste a list")
                                 : filter.keys.size() == 1
                                     ? printable(elided(filter.keys.first(), 200))
                                     : tr("A list of %1 keys").arg(formatCount(filter.keys.size())));
    m_workflow->setCurrentIndex(filter.workflow ? static_cast<int>(m_workflows.indexOf(*filter.workflow)) + 1 : 0);
    const QString other = printable(describe(Filter{.age = filter.age, .error = filter.error}).join(", "));
    m_other->setText(elided(other, 18).replace('&', "&&") + "  ✕");
    m_other->setToolTip(asToolTip(other));
    m_other->setVisible(!other.isEmpty());
    m_clear->setEnabled(filter != Filter());
}

void FilterBar::showWorkflows()
{
    QStringList workflows = m_session.view()->workflows;
    if (const auto& chosen = m_session.filter().workflow; chosen && !workflows.contains(*chosen))
        workflows << *chosen;
    if (workflows == m_workflows || m_workflow->view()->isVisible())
        return;
    m_workflows = workflows;
    m_workflow->clear();
    m_workflow->addItems(QStringList(tr("All workflows")) + textsOf(workflows, [](const QString& name) {
                             return name.isEmpty() ? tr("(no workflow)") : printable(elided(name, 200));
                         }));
    showFilter();
}

} // namespace ledgerdesk
