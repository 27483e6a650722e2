#include "ui/health/health_page.h"

#include "core/base/text.h"
#include "ui/kit/banner.h"
#include "ui/kit/glyph.h"
#include "ui/kit/kit.h"
#include "ui/kit/paragraph.h"

#include <QFormLayout>
#include <QLayoutItem>
#include <QProgressBar>
#include <QScrollArea>

namespace ledgerdesk {

namespace {

QWidget* newCard(const Finding& finding, const std::function<void(const Filter&)>& showRuns)
{
    auto* card = new QFrame;
    card->setObjectName(finding.id);
    card->setAccessibleName(labelOf(finding.severity) + ": " + finding.message);
    setLook(card, Look::Card);
    QLabel* sign = newLabel();
    sign->setPixmap(
        iconOf(std::array{Glyph::Failed, Glyph::Stuck, Glyph::Other}.at(static_cast<size_t>(finding.severity)))
            .pixmap(16));
    QBoxLayout* heading = row({sign, Grow{newParagraph(finding.message, Look::Heading, "message")},
                               newLabel(labelOf(finding.severity) + " · " + finding.id, Look::Muted)});
    if (finding.runs) {
        QPushButton* button = newButton(tr("Show the runs"), "showRuns");
        QObject::connect(button, &QPushButton::clicked, card, [showRuns, runs = *finding.runs] { showRuns(runs); });
        heading->addWidget(button);
    }
    auto* form = new QFormLayout;
    form->setContentsMargins(24, 0, 0, 0);
    form->setHorizontalSpacing(16);
    form->setVerticalSpacing(4);
    for (const auto& [label, text] : {std::pair{tr("Evidence"), keptLeftToRight(finding.shownEvidence(6).join('\n'))},
                                      {tr("Why it matters"), printable(finding.why)},
                                      {tr("Fix"), printable(finding.fix)}}) {
        QLabel* name = newLabel(label, Look::Muted);
        name->setAlignment(Qt::AlignTop);
        form->addRow(name, newParagraph(text));
    }
    if (!finding.sql.isEmpty())
        form->addRow(QString(), newCopyableCode(finding.sql, "sql"));
    setContent(card, column({heading, form}, 6), {14, 10, 12, 12});
    return card;
}

} // namespace

HealthPage::HealthPage(Session& session, QWidget* parent)
    : Page(parent), m_session(session), m_jobs(session.scheduler(), Priority::Background),
      m_verdict(newLabel({}, Look::Heading, "verdict")), m_status(newLabel({}, Look::Muted, "checkStatus")),
      m_progress(new QProgressBar), m_button(newButton({}, "check")), m_error(new Banner("checkError")),
      m_empty(newParagraph(tr("Keys, claims, rates, times and the table were all checked.\nNothing was changed."),
                           Look::Muted)),
      m_list(column({}, 10))
{
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_progress->setFixedWidth(140);
    m_empty->setAlignment(Qt::AlignCenter);
    auto* scroll = new QScrollArea(this);
    scroll->setWidgetResizable(true);
    scroll->setWidget(widgetOf(column({m_list, Grow{m_empty, 100}, Stretch{}}, 0)));
    setContent(this, column({row({m_verdict, Grow{m_status}, m_progress, m_button}), m_error, Grow{scroll}}),
               {0, 8, 0, 0});

    connect(m_button, &QPushButton::clicked, this, [this] {
        if (m_stage == Stage::Finished || m_stage == Stage::Stopped)
            return check();
        m_jobs.drop();
        showStage(Stage::Stopped);
    });
    connect(&session, &Session::summaryChanged, this, [this] {
        if (m_stage == Stage::AwaitingCount && !m_session.live().counting())
            check();
    });
    connect(&session, &Session::rowsChanged, this, [this] {
        m_jobs.drop();
        showStage(Stage::AwaitingCount);
    });
    check();
}

void HealthPage::showEvent(QShowEvent* /*event*/)
{
    if (m_stage == Stage::AwaitingCount)
        check();
}

void HealthPage::check()
{
    if (!m_session.whole().isComplete() || !isVisible())
        return showStage(Stage::AwaitingCount);
    m_error->clear();
    showHealth({});
    showStage(Stage::Checking);
    m_jobs.replace(
        this,
        [this, whole = m_session.whole(), zone = m_session.zone()](Job& job) {
            return job.ledger().health(whole, zone, {},
                                       [&](const Health& health) { job.post([this, health] { showHealth(health); }); });
        },
        [this](const Result<Health>& health) {
            if (health)
                showHealth(*health);
            else
                m_error->say(Banner::Tone::Error, health.error().message);
            showStage(health ? Stage::Finished : Stage::Stopped);
        });
}

void HealthPage::showHealth(const Health& health)
{
    if (health.findings.size() < m_health.findings.size()) {
        while (const std::unique_ptr<QLayoutItem> item{m_list->takeAt(0)})
            delete item->widget();
        m_health.findings.clear();
    }
    // Findings only ever arrive, each in its place among those that are there.
    for (qsizetype index = 0, shown = 0; index < health.findings.size(); ++index) {
        if (shown < m_health.findings.size() && m_health.findings[shown].message == health.findings[index].message)
            ++shown;
        else
            m_list->insertWidget(static_cast<int>(index), newCard(health.findings[index], [this](const Filter& runs) {
                                     emit runsRequested(runs);
                                 }));
    }
    m_health = health;
    showStage(m_stage);
}

void HealthPage::showStage(Stage stage)
{
    m_stage = stage;
    const bool busy = stage == Stage::AwaitingCount || stage == Stage::Checking;
    const QString verdict = stage == Stage::Stopped ? tr("Not fully checked") : verdictOn(m_health.findings);
    m_verdict->setText(busy ? tr("Checking…") : verdict);
    const auto status = [&] {
        if (stage == Stage::AwaitingCount)
            return tr("waiting for the count");
        if (stage == Stage::Checking)
            return m_health.checking;
        if (stage == Stage::Stopped)
            return tr("stopped after %1 of %2 checks").arg(m_health.checksDone).arg(m_health.checks);
        return tr("as of %1  ·  %2").arg(m_session.zone().format(m_session.now(), DateStyle::None), m_health.size);
    };
    m_status->setText(status());
    m_progress->setVisible(busy);
    m_progress->setRange(0, m_health.checks);
    m_progress->setValue(m_health.checksDone);
    m_button->setText(busy ? tr("Stop") : tr("Check again"));
    m_empty->setVisible(stage == Stage::Finished && m_health.findings.isEmpty());
}

} // namespace ledgerdesk
