#include "ui/connect/n8n_dialog.h"

#include "core/base/text.h"
#include "core/service/n8n_link.h"
#include "core/service/saved_ledgers.h"
#include "ui/kit/kit.h"

namespace ledgerdesk {

N8nDialog::N8nDialog(const Definition& definition, QWidget* parent)
    : FormDialog(
          "n8nDialog", tr("Link n8n"),
          tr("With n8n's API or its database to read, each claim shows whether its execution is still alive, and a "
             "live one is never called stuck. Nothing is written there."),
          tr("Link"), parent),
      m_definition(definition),
      m_database(newField(tr("https://name.app.n8n.cloud, a postgresql:// URL, or database.sqlite"), "n8nDatabase")),
      m_password(newField(tr("Kept only in the keychain"), "n8nPassword")),
      m_editor(newField(tr("Optional, for links: https://n8n.example.com"), "n8nEditor")),
      m_table(newField(tr("Only if the database holds several instances"), "n8nTable"))
{
    m_password->setEchoMode(QLineEdit::Password);
    form().addRow(tr("n8n"), m_database);
    form().addRow(tr("API key or password"), m_password);
    form().addRow(tr("Its editor"), m_editor);
    form().addRow(tr("Table of executions"), m_table);
    connect(m_database, &QLineEdit::textChanged, this, [this](const QString& text) {
        for (QLineEdit* field : {m_editor, m_table}) // The API is of one instance, and where its editor is.
            form().setRowVisible(field, resolveAddress(text.trimmed()).value_or(Address()).engine != Engine::N8nApi);
    });
    connect(this, &FormDialog::confirmed, this, &N8nDialog::link);
    const std::optional<N8nLink>& link = definition.integrations.n8n;
    if (!link)
        return;
    m_database->setText(link->address.text());
    m_password->setText(link->address.password);
    m_editor->setText(link->editor);
    m_table->setText(link->table);
    m_definition.integrations.n8n =
        N8nLink{.executionColumn = link->executionColumn, .workflowIdColumn = link->workflowIdColumn};
    QPushButton* unlink = newButton(tr("Unlink"), "unlink");
    addBesideButtons(unlink);
    connect(unlink, &QPushButton::clicked, this, [this] {
        Definition unlinked = m_definition;
        unlinked.integrations.n8n.reset();
        save(unlinked);
    });
}

void N8nDialog::link()
{
    const QString database = m_database->text().trimmed();
    Result<Definition> linked =
        withN8n(m_definition, {database, m_table->text().trimmed(), m_editor->text().trimmed()});
    if (!linked || database.isEmpty())
        return message().say(Banner::Tone::Error, linked ? tr("Say where n8n is.") : linked.error().message);
    if (Address* address = n8nWithoutPassword(*linked))
        address->password = m_password->text();
    message().say(Banner::Tone::Note, tr("Reading n8n…"));
    m_jobs.replace(
        this, [link = *linked->integrations.n8n](Job& job) { return tryN8n(link, job.stop()); },
        [this, definition = *linked](const Result<>& read) {
            read ? save(definition) : message().say(Banner::Tone::Error, read.error().message);
        });
}

void N8nDialog::save(const Definition& definition)
{
    const Result<Definition> written = saveLedger(definition);
    if (!written)
        return message().say(Banner::Tone::Error, written.error().message);
    accept();
    emit saved(*written);
}

} // namespace ledgerdesk
