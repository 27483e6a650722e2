#include "ui/incident/destination_dialog.h"

#include "core/model/path.h"
#include "core/service/passwords.h"
#include "ui/kit/kit.h"

#include <QApplication>

namespace ledgerdesk {

DestinationDialog::DestinationDialog(const Ledger& ledger, DeliverRuns request, QWidget* parent)
    : FormDialog("destinationDialog", tr("Where does the worker listen?"),
                 tr("Each stored payload is posted to it, and goes through its own claim. Nothing is sent until you "
                    "have seen the count."),
                 tr("Show what would be sent"), parent),
      m_definition(ledger.definition), m_request(std::move(request)),
      m_url(newField("https://n8n.example.com/webhook/orders", "deliverUrl")),
      m_body(newChoice(tr("The payload"), "deliverBody")), m_signing(newChoice(tr("Signed as"), "deliverSigning")),
      m_secret(newField(tr("Kept only in the keychain"), "deliverSecret")),
      m_signatureHeader(newField(tr("X-Hub-Signature-256, as GitHub sends it"), "deliverSignatureHeader")),
      m_keyHeader(newField(tr("webhook-id always carries it"), "deliverKeyHeader")),
      m_rate(newField(tr("How many runs a second, at most"), "deliverRate"))
{
    const Destination& known = m_request.destination;
    m_url->setText(known.url);
    m_body->setEditable(true);
    m_body->addItems(likelyPayloads(ledger));
    if (!known.body.isEmpty())
        m_body->setCurrentText(known.body);
    addChoice(m_signing, tr("Not signed"), Signing::None);
    addChoice(m_signing, tr("Stripe"), Signing::Stripe);
    addChoice(m_signing, tr("Standard Webhooks"), Signing::Standard);
    addChoice(m_signing, tr("Plain HMAC-SHA256"), Signing::HmacSha256);
    choose(m_signing, known.signing);
    m_secret->setEchoMode(QLineEdit::Password);
    m_signatureHeader->setText(known.signatureHeader);
    m_keyHeader->setText(known.keyHeader);
    m_rate->setText(QLocale().toString(known.rate));
    form().addRow(tr("URL"), m_url);
    form().addRow(tr("The payload is in"), m_body);
    form().addRow(tr("Signed as"), m_signing);
    form().addRow(tr("Secret"), m_secret);
    form().addRow(tr("Header for the signature"), m_signatureHeader);
    form().addRow(tr("Header for the key"), m_keyHeader);
    form().addRow(tr("Runs a second"), m_rate);
    showSigning();
    connect(m_signing, &QComboBox::activated, this, &DestinationDialog::showSigning);
    connect(this, &FormDialog::confirmed, this, &DestinationDialog::finish);
}

void DestinationDialog::showSigning()
{
    form().setRowVisible(m_secret, chosen<Signing>(m_signing) != Signing::None);
    form().setRowVisible(m_signatureHeader, chosen<Signing>(m_signing) == Signing::HmacSha256);
}

void DestinationDialog::finish()
{
    Destination& destination = m_request.destination;
    destination = {m_url->text().trimmed(),       m_body->currentText().trimmed(),
                   chosen<Signing>(m_signing),    m_signatureHeader->text().trimmed(),
                   m_keyHeader->text().trimmed(), QLocale().toDouble(m_rate->text())};
    if (const Result<> checked = checkDestination(destination, m_definition.address); !checked)
        return message().say(Banner::Tone::Error, checked.error().message);
    if (destination.mayBeWrittenDown())
        m_definition.integrations.destination = destination;
    savePassword(destination.url, m_secret->text(), qApp, [] {}); // With no keychain, it lasts until the program ends.
    accept();
    emit ready(m_definition, m_request);
}

} // namespace ledgerdesk
