#include "ui/connect/opening_page.h"

#include "core/base/text.h"
#include "core/service/demo.h"
#include "core/service/n8n_link.h"
#include "core/service/opening.h"
#include "core/service/passwords.h"
#include "core/service/saved_ledgers.h"
#include "core/service/tunnels.h"
#include "ui/kit/banner.h"
#include "ui/kit/kit.h"
#include "ui/kit/theme.h"

#include <QHeaderView>
#include <QProgressBar>
#include <QTreeWidgetItem>

namespace ledgerdesk {

OpeningPage::OpeningPage()
    : m_title(newParagraph({}, Look::Title, "openingTitle")), m_place(newParagraph({}, Look::Muted)),
      m_message(new Banner("openingMessage")), m_progress(new QProgressBar),
      m_password(newField(tr("Password"), "askedPassword")),
      m_tables(newList({tr("Table"), tr("Looks like")}, "tables")),
      m_dateOrder(newChoice(tr("The order of dates"), "dateOrder")), m_proceed(newButton({}, "proceed", Look::Primary))
{
    m_progress->setRange(0, 0);
    m_password->setEchoMode(QLineEdit::Password);
    addChoice(m_dateOrder, tr("The day: 03/04 is 3 April"), DateOrder::DayFirst);
    addChoice(m_dateOrder, tr("The month: 03/04 is March 4"), DateOrder::MonthFirst);
    m_dateOrder->setPlaceholderText(tr("What comes first?"));
    m_tables->setMinimumHeight(260);
    m_tables->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    QPushButton* other = newButton(tr("Open another…"), "openOther");
    auto* card = new QFrame;
    setLook(card, Look::Card);
    card->setFixedWidth(640);
    setContent(card,
               column({m_title, m_place, m_message, m_progress, m_password, m_tables, m_dateOrder,
                       row({Stretch{}, other, m_proceed})},
                      10),
               {24, 20, 24, 20});
    setContent(this, column({Stretch{}, row({Stretch{}, card, Stretch{}}), Stretch{}}));
    connect(other, &QPushButton::clicked, this, &OpeningPage::otherRequested);
    connect(m_proceed, &QPushButton::clicked, this, &OpeningPage::proceed);
    connect(m_password, &QLineEdit::returnPressed, this, &OpeningPage::proceed);
    connect(m_tables, &QTreeWidget::itemActivated, this, &OpeningPage::proceed);
}

void OpeningPage::showStage(Stage stage, const QString& title, const QString& message)
{
    m_stage = stage;
    m_title->setText(title);
    m_place->setText(printable(m_definition.address.text()));
    m_message->say(stage == Stage::Failed ? Banner::Tone::Error : Banner::Tone::Note, message);
    m_progress->setVisible(stage == Stage::Working);
    const bool asksSecret = stage == Stage::Password || stage == Stage::SshSecret;
    m_password->setVisible(asksSecret);
    m_tables->setVisible(stage == Stage::Tables);
    m_dateOrder->setVisible(stage == Stage::DateOrder);
    m_dateOrder->setCurrentIndex(-1);
    m_proceed->setVisible(stage != Stage::Working &&
                          (m_definition.address != Address() || !m_definition.file.isEmpty()));
    const QMap<Stage, QString> actions{{Stage::Failed, tr("Try again")}, {Stage::SshConsent, tr("Trust this key")}};
    m_proceed->setText(actions.value(stage, tr("Open")));
    if (asksSecret || stage == Stage::Tables)
        (asksSecret ? static_cast<QWidget*>(m_password) : m_tables)->setFocus();
}

void OpeningPage::open(const Result<Definition>& definition)
{
    m_jobs.drop();
    m_definition = definition.value_or(Definition());
    m_byHand = false;
    if (!definition)
        return showStage(Stage::Failed, tr("The ledger could not be opened"), definition.error().message);

    attempt();
}

void OpeningPage::attempt()
{
    showStage(Stage::Working, tr("Opening…"));
    m_jobs.replace(
        this,
        [page = this, given = m_definition, byHand = m_byHand](Job& job) -> Result<Ledger> {
            Definition definition = given;
            TRY(openTunnels(
                definition, [&](const SshQuestion& question) { return askFrom(page, job, question); }, job.stop()));
            if (definition.address == builtInDemo().address)
                TRY(freshenBuiltInDemo());
            Ledger ledger = TRY(withPassword(
                definition.address, [&] { return openLedger(definition, {.anyTable = byHand, .stop = job.stop()}); },
                job.stop()));
            recallN8nPassword(ledger.definition, job.stop());
            return ledger;
        },
        [this](const Result<Ledger>& ledger) { ledger ? succeed(*ledger) : handle(ledger.error()); });
}

std::optional<QString> OpeningPage::askFrom(OpeningPage* page, Job& job, const SshQuestion& question)
{
    const auto reply = std::make_shared<Reply>();
    std::future<QString> answer = reply->get_future();
    job.post([page, reply, question] {
        page->m_reply = reply;
        const QString text = textsOf(QString(question.text).remove('\r').split('\n'), printable).join('\n');
        if (question.isYesOrNo())
            page->showStage(Stage::SshConsent, tr("ssh does not know this host"), text.section(" (yes/no", 0, 0) + '?');
        else
            page->showStage(Stage::SshSecret, tr("ssh asks"), text);
    });
    while (answer.wait_for(20ms) != std::future_status::ready) {
        if (job.stop().stop_requested())
            return std::nullopt;
    }
    return answer.get();
}

void OpeningPage::succeed(const Ledger& ledger)
{
    for (const Address& address :
         {ledger.definition.address, m_definition.integrations.n8n.value_or(N8nLink()).address})
        savePassword(address.text(), address.password, this, [this] { emit passwordNotSaved(); });
    emit opened(ledger, m_byHand);
}

void OpeningPage::handle(const Error& error)
{
    if (error.kind == Error::Kind::ChooseTable && !m_definition.mapping)
        return askForTable(error);
    if (error.kind == Error::Kind::ChooseDateOrder)
        return showStage(Stage::DateOrder, tr("How are its dates written?"), error.message);
    if (error.kind != Error::Kind::Password)
        return showStage(Stage::Failed, tr("The ledger could not be opened"), error.message);
    if (m_definition.address.engine == Engine::N8nApi)
        return showStage(Stage::Password, tr("API key for n8n"), error.message);
    const QString& user = m_definition.address.user;
    showStage(Stage::Password, tr("Password for %1").arg(user.isEmpty() ? tr("this server") : user), error.message);
}

void OpeningPage::askForTable(const Error& error)
{
    m_jobs.replace(
        this,
        [given = m_definition.address](Job& job) {
            Address address = given;
            return withPassword(address, [&] { return listTables(address, job.stop()); }, job.stop());
        },
        [this, error](const Result<QList<Candidate>>& candidates) {
            if (!candidates || candidates->isEmpty())
                return showStage(Stage::Failed, tr("The ledger could not be opened"),
                                 candidates ? error.message : candidates.error().message);
            m_candidates = *candidates;
            m_tables->clear();
            for (const Candidate& candidate : m_candidates) {
                const QString about =
                    candidate.score == 0 ? tr("no ledger, but you can map it by hand") : candidate.description;
                auto* item = new QTreeWidgetItem(
                    m_tables, {printable(candidate.name()),
                               printable(candidate.table.isView ? tr("a view: %1").arg(about) : about)});
                item->setForeground(0, candidate.score == 0 ? QBrush(theme().muted) : QBrush());
                item->setForeground(1, theme().muted);
            }
            m_tables->setCurrentItem(m_tables->topLevelItem(0));
            const bool plainChoice = m_definition.table.name.isEmpty() && m_candidates.first().score > 0;
            showStage(Stage::Tables, tr("Which table is the ledger?"), plainChoice ? QString() : error.message);
        });
}

void OpeningPage::proceed()
{
    if (m_stage == Stage::Working || (m_stage == Stage::DateOrder && m_dateOrder->currentIndex() < 0))
        return;
    if (m_stage == Stage::SshConsent || m_stage == Stage::SshSecret) {
        m_reply->set_value(m_stage == Stage::SshConsent ? "yes" : m_password->text());
        m_password->clear();
        return showStage(Stage::Working, tr("Opening…"));
    }
    if (m_stage == Stage::Failed && !m_definition.file.isEmpty())
        return open(resolveLedger(m_definition.file));
    if (m_stage == Stage::Password) {
        m_definition.address.password = m_password->text();

        m_password->clear();
    } else if (m_stage == Stage::DateOrder) {
        m_definition.address.dateOrder = chosen<DateOrder>(m_dateOrder);
    } else if (m_stage == Stage::Tables) {
        const Candidate& candidate = m_candidates[std::max(m_tables->currentIndex().row(), 0)];
        m_byHand = candidate.score == 0 || candidate.table.name.text() == m_definition.table.text();
        m_definition.table = candidate.table.name;
    }
    attempt();
}

} // namespace ledgerdesk
