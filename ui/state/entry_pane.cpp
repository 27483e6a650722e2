#include "ui/state/entry_pane.h"

#include "core/base/text.h"
#include "core/service/database_service.h"
#include "ui/kit/json_view.h"
#include "ui/kit/kit.h"
#include "ui/state/entry_model.h"
#include "ui/state/state_dialogs.h"

#include <QCheckBox>

namespace ledgerdesk {

EntryPane::EntryPane(Session& session, QWidget* parent)
    : QFrame(parent), m_session(session), m_jobs(session.scheduler()),
      m_title(newParagraph({}, Look::Title, "stateTitle")), m_about(newParagraph({}, Look::Muted, "stateAbout")),
      m_value(newJsonView("stateValue")), m_filler(new QWidget), m_id(newField(tr("Has it seen this id?"), "seenId")),
      m_answer(newLabel({}, Look::Heading, "seenAnswer")), m_reveal(new QCheckBox(tr("Reveal secrets"))),
      m_removeId(newButton(tr("Remove it…"), "removeId")), m_edit(newButton({}, "editEntry")),
      m_import(newButton(tr("Import…"), "importIds")), m_remove(newButton({}, "removeEntries")),
      m_open(newButton(tr("Open as a ledger"), "openDataTable"))
{
    setLook(this, Look::Card);
    m_reveal->setObjectName("revealValue");
    m_import->setToolTip(tr("Add its ids to this ledger as done runs"));
    setContent(this,
               column({m_title, m_about, Grow{m_value}, Grow{m_filler}, row({Grow{m_id}, m_answer, m_removeId}, 6),
                       m_reveal, row({m_edit, m_import, m_remove, m_open}, 6)},
                      6),
               {12, 10, 12, 12});
    connect(m_reveal, &QCheckBox::clicked, this, &EntryPane::showValue);
    connect(m_id, &QLineEdit::textChanged, this, &EntryPane::showAnswer);
    connectButtons();
    showEntries({});
}

void EntryPane::connectButtons()
{
    const auto take = [this](const RepairIntent& intent) { emit repairRequested(intent); };
    const auto table = [this] { return tableOf(*m_session.workflowData(), m_selected).value_or(Ledger()); };
    connect(m_edit, &QPushButton::clicked, this,
            [=, this] { askForValue(table(), *m_whole, secrets(), parentWidget(), take); });
    connect(m_import, &QPushButton::clicked, this,
            [=, this] { askForImport(m_session.ledger(), *m_whole, parentWidget(), take); });
    connect(m_open, &QPushButton::clicked, this, [this] { emit dataTableRequested(m_whole->dataTable); });
    connect(m_removeId, &QPushButton::clicked, this,
            [=, this] { take({Action::Set, RemoveId{*m_whole, m_id->text()}, table()}); });
    connect(m_remove, &QPushButton::clicked, this, [=, this] {
        const Entries entries = m_whole ? Entries{*m_whole} : m_selected;
        if (entries.first().kind == EntryKind::Lock)
            take({Action::Release, BreakLocks{entries}, table()});
        else
            take({Action::Remove, RemoveEntries{entries}, table()});
    });
}

Secrets EntryPane::secrets() const
{
    return m_reveal->isChecked() ? Secrets::Revealed : Secrets::Masked;
}

void EntryPane::showEntries(const Entries& entries)
{
    const bool one = entries.size() == 1;
    const Entry entry = entries.value(0);
    const bool same = one && m_whole && EntryModel::identityOf(*m_whole) == EntryModel::identityOf(entry);
    m_selected = entries;
    const QString howMany =
        entries.isEmpty() ? tr("No entry selected") : tr("%1 selected").arg(counted(entries.size(), Holds::Entries));
    m_title->setText(one ? printable(elided(entry.key, 120)) : howMany);
    QStringList about{labelOf(entry.kind), entry.workflow, entry.source};
    about.removeAll(QString());
    const auto description = [&]() -> QString {
        if (one)
            return printable(elided(about.join(" · "), 200)) + '\n' + printable(entry.remark);
        if (entries.isEmpty())
            return tr("Select an entry to see its value.");
        return tableOf(*m_session.workflowData(), entries)
            .transform([](const Ledger& table) { return tr("In %1.").arg(printable(table.title())); })
            .value_or(tr("Only entries of one table can be changed together."));
    };
    m_about->setText(description());
    if (same && m_whole->version == entry.version && (entry.table || m_whole->value == entry.value))
        return;
    m_jobs.drop();
    if (!same) {
        m_whole.reset();
        m_reveal->setChecked(false);
        showValue();
    }
    if (!one)
        return;
    m_jobs.enqueue(
        this,
        [workflowData = *m_session.workflowData(), entry](Job& job) {
            return DatabaseService{{{}, workflowData}, job.stop()}.entry(entry);
        },
        [this](const Result<std::optional<Entry>>& whole) {
            m_whole = whole.value_or(std::nullopt);
            showValue();
            if (!m_whole)
                m_value->setPlainText(whole ? tr("It has gone.") : whole.error().message);
        });
}

void EntryPane::showValue()
{
    Entry start = m_whole.value_or(Entry());
    start.value.truncate(longestMasked);
    const QString value = start.shownValue(secrets());
    const bool hasValue = m_selected.size() == 1 && m_selected.first().kind != EntryKind::DataTable;
    m_value->setPlainText(readable(value));
    m_value->setVisible(hasValue);
    m_filler->setVisible(!hasValue);
    m_reveal->setVisible(m_whole && (m_reveal->isChecked() || value != start.value));
    showButtons();
    showAnswer();
}

void EntryPane::showButtons()
{
    const EntryKind kind = m_selected.value(0).kind;
    const bool allowed = m_session.ledger().definition.allowRepairs;
    const bool changeable = allowed && !m_selected.isEmpty() && tableOf(*m_session.workflowData(), m_selected);
    const bool allCache =
        std::ranges::all_of(m_selected, [](const Entry& entry) { return entry.kind == EntryKind::Cache; });
    m_edit->setText(kind == EntryKind::Cursor ? tr("Move…") : tr("Edit…"));
    m_edit->setVisible(changeable && m_whole && isKeyValue(kind));
    m_edit->setEnabled(m_whole && m_whole->value.size() <= longestMasked);
    m_edit->setToolTip(m_edit->isEnabled() ? QString() : tr("Too long to edit here"));
    const QString removal = allCache ? tr("Evict…") : tr("Remove…");
    m_remove->setText(kind == EntryKind::Lock ? tr("Break…") : removal);
    m_remove->setVisible(changeable);
    m_import->setVisible(allowed && m_session.ledger().table.takesImports && m_whole && kind == EntryKind::IdList);
    m_open->setVisible(m_whole && kind == EntryKind::DataTable);
    m_id->setVisible(m_whole && (kind == EntryKind::IdList || kind == EntryKind::DedupeHistory));
}

void EntryPane::showAnswer()
{
    const bool asked = !m_id->isHidden() && !m_id->text().isEmpty();
    const std::optional<bool> seen = asked ? m_whole->hasSeen(m_id->text()) : std::nullopt;
    const QString answer = seen == true ? tr("Seen") : tr("Not seen");
    m_answer->setText(seen ? answer : tr("Cannot tell"));
    m_answer->setVisible(asked);
    m_removeId->setVisible(seen == true && !m_remove->isHidden());
}

} // namespace ledgerdesk
