#include "ui/connect/connect_dialog.h"

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/service/saved_ledgers.h"
#include "ui/kit/banner.h"
#include "ui/kit/kit.h"

#include <QFileDialog>

namespace ledgerdesk {

ConnectDialog::ConnectDialog(QWidget* parent)
    : FormDialog(
          "connectDialog", tr("Open a ledger"),
          tr("Paste a URL as your provider or your .env file gives it, or choose a SQLite, CSV or ledger file. It "
             "opens read-only."),
          tr("Open"), parent),
      m_url(newField("postgresql://user:password@host/database", "url")), m_engine(newChoice(tr("Server"), "engine")),
      m_host(newField(tr("Host"), "host")), m_port(newField(tr("Port"), "port")), m_database(newField({}, "database")),
      m_user(newField({}, "user")), m_password(newField(tr("Asked for if it is needed"), "password")),
      m_ssh(newField(tr("Only behind a bastion: [user@]host, as for ssh"), "ssh"))
{
    for (const Engine engine : valuesOf<Engine>()) {
        if (const Address kind{engine}; !kind.isFile() && !kind.isCopied())
            addChoice(m_engine, labelOf(engine), engine);
    }
    m_port->setMaximumWidth(80);
    m_password->setEchoMode(QLineEdit::Password);
    QPushButton* file = newButton(tr("Choose a file…"), "chooseFile");
    form().addRow(row({Grow{m_url}, file}));
    form().addRow(widgetOf(row({newLabel(tr("Or fill it in"), Look::Heading)}), {0, 8, 0, 2}));
    form().addRow(tr("Server"), row({m_engine, Grow{m_host}, m_port}));
    form().addRow(tr("Database"), m_database);
    form().addRow(tr("User"), m_user);
    form().addRow(tr("Password"), m_password);
    form().addRow(tr("Through SSH"), m_ssh);

    connect(m_url, &QLineEdit::textEdited, this,
            [this](const QString& text) { readUrl(text.size() > std::exchange(m_urlLength, text.size()) + 1); });
    connect(m_url, &QLineEdit::editingFinished, this, [this] { readUrl(true); });
    for (const QLineEdit* field : {m_host, m_port, m_database, m_user})
        connect(field, &QLineEdit::textEdited, this, &ConnectDialog::writeUrl);
    connect(m_engine, &QComboBox::activated, this, &ConnectDialog::writeUrl);
    connect(file, &QPushButton::clicked, this, &ConnectDialog::chooseFile);
    connect(this, &FormDialog::confirmed, this, &ConnectDialog::finish);
}

void ConnectDialog::readUrl(bool pasted)
{
    message().clear();
    const Result<Address> address = resolveAddress(m_url->text());
    if (!address || address->isFile() || address->isCopied())
        return;
    choose(m_engine, address->engine);
    m_host->setText(address->host);
    m_port->setText(address->port);
    m_database->setText(address->database);
    m_user->setText(address->user);
    if (!address->ssh.isEmpty())
        m_ssh->setText(address->ssh);
    // The password leaves the screen as soon as the URL is whole.
    if (pasted && !address->password.isEmpty()) {
        m_password->setText(address->password);
        m_url->setText(address->text());
        m_urlLength = m_url->text().size();
    }
}

void ConnectDialog::writeUrl()
{
    const Address pasted = resolveAddress(m_url->text()).value_or(Address());
    const auto engine = chosen<Engine>(m_engine);
    m_url->setText(Address{engine,
                           m_database->text().trimmed(),
                           m_host->text().trimmed(),
                           m_port->text().trimmed(),
                           m_user->text().trimmed(),
                           {},
                           engine == pasted.engine ? pasted.options : QMap<QString, QString>(),
                           engine == pasted.engine && pasted.tls}
                       .text());
    m_urlLength = m_url->text().size();
}

void ConnectDialog::chooseFile()
{
    auto* chooser = new QFileDialog(this, tr("Open a file"), {},
                                    tr("Ledgers (*.sqlite *.sqlite3 *.db *.csv *.tsv *.toml);;All files (*)"));
    chooser->setFileMode(QFileDialog::ExistingFile);
    connect(chooser, &QFileDialog::fileSelected, this, [this](const QString& path) {
        m_url->setText(path);
        finish();
    });
    present(chooser);
}

void ConnectDialog::finish()
{
    Result<Definition> definition = resolveLedger(m_url->text().trimmed());
    if (const QString via = m_ssh->text().trimmed(); definition && !via.isEmpty())
        definition = withSsh(*definition, via);
    if (!definition)
        return message().say(Banner::Tone::Error, definition.error().message);
    if (definition->address.password.isEmpty() && !definition->address.isFile())
        definition->address.password = m_password->text();
    accept();
    emit picked(*definition);
}

} // namespace ledgerdesk
