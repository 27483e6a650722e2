#include "ui/connect/new_ledger_dialog.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/service/saved_ledgers.h"
#include "ui/kit/kit.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QFileDialog>

namespace ledgerdesk {

NewLedgerDialog::NewLedgerDialog(QWidget* parent)
    : FormDialog(
          "newLedgerDialog", tr("New ledger"),
          tr("A ledger whose claims are atomic and whose late workers are fenced off. No existing table is changed."),
          tr("Create"), parent),
      m_place(newField(tr("A postgresql:// or mysql:// URL, or the path of a SQLite file"), "place")),
      m_password(newField(tr("If the server needs one"), "password")), m_name(newField({}, "tableName")),
      m_sql(newCodeView(tr("SQL"), "workerSql")), m_workflows(newButton(tr("Save n8n workflows…"), "saveWorkflows"))
{
    m_password->setEchoMode(QLineEdit::Password);
    m_name->setText(Setup().ledgerName);
    m_sql->setPlaceholderText(tr("Appears here once the database is named."));
    m_workflows->setToolTip(tr("Ready to import, for a ledger on PostgreSQL"));
    QBoxLayout* extras = row({}, 16);
    for (const auto& [table, label] : {std::pair{Recommended::State, tr("Cursors and caches")},
                                       {Recommended::Locks, tr("Locks")},
                                       {Recommended::Mappings, tr("Id mappings")}}) {
        QCheckBox* box = m_extras[table] = new QCheckBox(label);
        box->setObjectName(nameOf(table));
        extras->addWidget(box);
        connect(box, &QCheckBox::toggled, this, &NewLedgerDialog::showSql);
    }
    extras->addStretch();
    form().addRow(tr("Database"), m_place);
    form().addRow(tr("Password"), m_password);
    form().addRow(tr("Table"), m_name);
    form().addRow(tr("Also for"), extras);
    form().addRow(tr("Workers' SQL"), m_sql);
    QPushButton* copy = newButton(tr("Copy the SQL"), "copy");
    addBesideButtons(m_workflows);
    addBesideButtons(copy);
    resize(860, 620);

    for (const QLineEdit* field : {m_place, m_name})
        connect(field, &QLineEdit::textChanged, this, &NewLedgerDialog::showSql);
    connect(copy, &QPushButton::clicked, this, [this] { QApplication::clipboard()->setText(m_sql->toPlainText()); });
    connect(m_workflows, &QPushButton::clicked, this, &NewLedgerDialog::saveWorkflows);
    connect(this, &FormDialog::confirmed, this, &NewLedgerDialog::createTables);
    showSql();
}

Result<Setup> NewLedgerDialog::setup() const
{
    Setup setup{TRY(resolveAddress(m_place->text().trimmed())), m_name->text().trimmed()};
    if (setup.address.password.isEmpty() && !setup.address.isFile())
        setup.address.password = m_password->text();
    for (auto extra = m_extras.cbegin(); extra != m_extras.cend(); ++extra) {
        if (extra.value()->isChecked())
            setup.tables << extra.key();
    }
    return setup;
}

void NewLedgerDialog::showSql()
{
    const bool named = !m_place->text().trimmed().isEmpty();
    QList<WorkerSql> parts = named ? setup().and_then(workerSqlFor).value_or(QList<WorkerSql>()) : QList<WorkerSql>();
    parts.removeIf([](const WorkerSql& part) { return part.createsTable(); });
    m_sql->setPlainText(textsOf(parts, [](const WorkerSql& part) { return part.withComments(); }).join("\n\n"));
    m_workflows->setEnabled(!parts.isEmpty() && setup().and_then(checkN8nWorkflowsFit));
    confirm().setEnabled(named);
}

void NewLedgerDialog::createTables()
{
    message().say(Banner::Tone::Note, tr("Creating…"));
    confirm().setEnabled(false);
    m_jobs.enqueue(
        this, [wanted = setup()](Job&) { return wanted.and_then(initialise); },
        [this](const Result<Initialised>& done) {
            confirm().setEnabled(true);
            if (!done)
                return message().say(Banner::Tone::Error, done.error().message);
            message().say(Banner::Tone::Note,
                          done->created.isEmpty()
                              ? tr("The tables are there already.")
                              : tr("Created %1. Give your workers the SQL above.").arg(listed(done->created)));
            offerToClose();
            emit created(done->ledger);
        });
}

void NewLedgerDialog::saveWorkflows()
{
    auto* chooser = new QFileDialog(this, tr("A folder for the workflows"));
    chooser->setFileMode(QFileDialog::Directory);
    connect(chooser, &QFileDialog::fileSelected, this, [this](const QString& folder) {
        const Result<QStringList> paths =
            setup().and_then([&](const Setup& wanted) { return saveN8nWorkflows(wanted, folder); });
        message().say(paths ? Banner::Tone::Note : Banner::Tone::Error,
                      paths ? tr("Wrote %1.").arg(listed(*paths)) : paths.error().message);
    });
    present(chooser);
}

} // namespace ledgerdesk
