#include "ui/repairs/repair_dialog.h"

#include "core/base/text.h"
#include "core/model/path.h"
#include "core/service/plan_files.h"
#include "ui/kit/banner.h"
#include "ui/kit/evidence_view.h"
#include "ui/kit/kit.h"
#include "ui/page/files_to_save.h"
#include "ui/repairs/plan_words.h"
#include "ui/repairs/step_model.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QItemSelectionModel>
#include <QProgressBar>
#include <QTreeView>
#include <QUrl>

namespace ledgerdesk {

RepairDialog::RepairDialog(Session& session, const RepairIntent& intent, QWidget* parent)
    : QDialog(parent), m_session(session), m_intent(intent), m_table(intent.table.value_or(session.ledger())),
      m_jobs(session.scheduler()), m_model(new StepModel(this)),
      m_title(newLabel(labelOf(intent.action), Look::Title, "title")),
      m_headline(newParagraph(tr("Reading the rows as they are now…"), Look::Muted, "headline")),
      m_message(new Banner("message")), m_locked(new Banner("locked")), m_steps(new QTreeView),
      m_evidence(new EvidenceView("stepEvidence")), m_notes(newParagraph({}, Look::Plain, "notes")),
      m_sql(newCodeView(tr("SQL"), "sql")), m_forceHint(newParagraph()),
      m_forceKey(newField(tr("The key, typed out"), "forceKey")),
      m_reason(newField(tr("Reason, for the audit (required)"), "reason")), m_progress(new QProgressBar),
      m_copy(newButton(tr("Copy list"), "copy", Look::Quiet)),
      m_save(newButton(tr("Save for a colleague…"), "savePlan", Look::Quiet)),
      m_setup(newButton(intent.action == Action::Deliver ? tr("Change the endpoint…") : tr("Change the evidence…"),
                        "setup", Look::Quiet)),
      m_next(newButton({}, "next", Look::Primary)), m_close(newButton(tr("Cancel"), "close")),
      m_confirm(newButton(labelOf(intent.action), "confirm", Look::Danger))
{
    setObjectName("repairDialog");
    setWindowTitle(labelOf(intent.action));
    m_steps->setObjectName("steps");
    m_steps->setModel(m_model);
    m_steps->setHeaderHidden(true);
    m_steps->setWordWrap(true);

    m_steps->setColumnWidth(0, 250);
    m_steps->setColumnWidth(1, 150);
    m_sql->setFixedHeight(84);
    m_reason->setMaxLength(2000);
    m_reason->setText(intent.reason);
    m_next->hide(); // It is not where the next dialog confirms, so that a double click sends nothing.
    m_progress->setRange(0, 0);
    setContent(
        this,
        column({row({m_title, Stretch{}, newEnvironmentBadge(session.ledger().definition.environment)}), m_headline,
                m_message, Grow{m_steps}, m_evidence, m_notes, m_sql, m_locked, m_forceHint, m_forceKey, m_reason,
                m_progress, row({m_copy, m_save, m_setup, Stretch{}, m_next, m_close, m_confirm})},
               10),
        {20, 16, 20, 16});
    resize(800, 600);

    connect(m_steps->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (const Step* step = m_model->stepAt(index))
            m_evidence->setEvidence(step->evidence);
    });
    connect(m_close, &QPushButton::clicked, this, &RepairDialog::reject);
    connect(m_confirm, &QPushButton::clicked, this, &RepairDialog::apply);
    connect(m_copy, &QPushButton::clicked, this, [this] { QApplication::clipboard()->setText(m_model->asText()); });
    connect(m_save, &QPushButton::clicked, this, &RepairDialog::savePlan);
    connect(m_setup, &QPushButton::clicked, this, [this] {
        close();
        emit setupRequested();
    });
    connect(m_reason, &QLineEdit::textChanged, this, &RepairDialog::updateControls);
    connect(m_forceKey, &QLineEdit::textChanged, this, [this](const QString& typed) {
        m_plan.force(typed);
        showSteps();
        updateControls();
    });
    connect(&session.lock(), &RepairLock::changed, this, &RepairDialog::updateControls);
    if (const auto* matching = std::get_if<RepairMatching>(&intent.request))
        m_scope = tr("Everything that matches: %1.").arg(inWords(matching->filter, session.zone()));
    if (const auto* judged = std::get_if<Reconcile>(&intent.request)) {
        m_scope = tr("Everything that matches: %1.").arg(inWords(judged->filter, session.zone()));
        setWindowTitle(tr("Judge by evidence"));
        m_title->setText(windowTitle());
    }
    makePlan();
}

void RepairDialog::makePlan()
{
    m_stage = Stage::Planning;
    m_message->clear();
    updateControls();
    m_jobs.enqueue(
        this, [request = m_intent.request, table = m_table](Job& job) { return job.on(table).plan(request); },
        [this](const Result<Plan>& plan) { showPlan(plan); });
}

void RepairDialog::showPlan(const Result<Plan>& plan)
{
    m_stage = plan ? Stage::Previewing : Stage::Ended;
    if (!plan) {
        const bool answerable = plan.error().kind == Error::Kind::Unanswered;
        m_headline->setText(answerable ? tr("A question comes first. It is asked once for each ledger.")
                                       : tr("Nothing was changed."));
        m_message->say(answerable ? Banner::Tone::Warning : Banner::Tone::Error,
                       answerable ? plan.error().message.section('\n', 0, 0) : plan.error().message,
                       answerable ? tr("Answer now…") : QString(), [this] {
                           close();
                           emit answersRequested();
                       });
        m_steps->hide();
        updateControls();
        return resize(width(), layout()->totalHeightForWidth(width()));
    }
    m_plan = *plan;
    m_title->setText(titleOf(m_plan));
    m_headline->setText(QString(m_scope + '\n' + printable(m_plan.headline(m_table))).trimmed());
    if (m_plan.steps.size() == 1)
        m_evidence->setEvidence(m_plan.steps.first().evidence);
    m_notes->setText(m_plan.notes.join('\n'));
    m_sql->setPlainText(maskSecrets(m_plan.statement));
    if (m_plan.steps.isEmpty())
        m_message->say(Banner::Tone::Note, m_intent.action == Action::Import
                                               ? tr("The ledger has every one of these ids already.")
                                               : tr("Nothing matches."));
    showAdvice();
    if (m_plan.needsForce())
        m_forceHint->setText(
            tr("To force it, type its key: %1\nIf its worker is still running, the work may be done twice.")
                .arg(printable(elided(m_plan.steps.first().key(), 300))));
    showSteps();
    updateControls();
    (m_plan.needsForce() ? m_forceKey : m_reason)->setFocus();
}

void RepairDialog::showAdvice()
{
    if (const QStringList oddities = m_plan.oddities.describe(); !oddities.isEmpty())
        m_message->say(Banner::Tone::Warning, oddities.join('\n'));
    if (!m_plan.destination)
        return;
    const qint64 sentBefore = std::ranges::count(std::as_const(m_plan.steps), Reason::AlreadySent,
                                                 [](const Step& step) { return step.verdict.reason; });
    if (m_plan.destination->signing != Signing::None && m_plan.destination->secret.isEmpty())
        m_message->say(Banner::Tone::Warning, tr("No signing secret is saved for this URL."), tr("Give it…"),
                       [this] { m_setup->click(); });
    else if (sentBefore > 0)
        m_message->say(
            Banner::Tone::Warning,
            tr("Held back, though free: %1. Their work may be under way, or done.").arg(countedRuns(sentBefore)),
            tr("Send those too"), [this] {
                std::get<DeliverRuns>(m_intent.request).again = true;
                makePlan();
            });
}

void RepairDialog::savePlan()
{
    askWhereToSave(this, "plan.json", tr("Plans (*.json)"), [this](const QString& path) {
        m_jobs.enqueue(
            this,
            [table = m_table, plan = m_plan, reason = m_reason->text(), path](Job&) {
                return writePlanFile(table, plan, reason, path);
            },
            [this, path](const Result<>& written) {
                m_message->say(
                    written ? Banner::Tone::Note : Banner::Tone::Error,
                    written ? tr("Saved %1, and changed nothing. Your colleague drops it on their window.").arg(path)
                            : written.error().message);
            });
    });
}

void RepairDialog::showSteps(const std::optional<RepairResult>& report)
{
    m_model->show(m_plan, report);
    // A long group is left folded unless it is the last, so that it cannot push the refusals out of sight.
    for (int group = 0; group < m_model->rowCount(); ++group) {
        const QModelIndex index = m_model->index(group, 0);
        m_steps->setFirstColumnSpanned(group, {}, true);
        const bool isShort = m_model->rowCount(index) <= 5 && m_model->rowCount() <= 2;
        m_steps->setExpanded(index, isShort || group + 1 == m_model->rowCount());
    }
}

void RepairDialog::updateControls()
{
    const bool previewing = m_stage == Stage::Previewing;
    const qint64 changes = previewing ? m_plan.changeCount() : 0;
    const bool possible = previewing && (changes > 0 || m_plan.needsForce());
    const bool unlocked = m_session.lock().isUnlocked();
    for (QWidget* widget : std::initializer_list<QWidget*>{m_notes, m_reason, m_confirm})
        widget->setVisible(possible);
    m_sql->setVisible(possible && !m_plan.statement.isEmpty());
    m_save->setVisible(possible && changes > 0 && !m_plan.statement.isEmpty());
    m_setup->setVisible((previewing || (m_stage == Stage::Ended && m_plan.actions.isEmpty())) &&
                        (std::holds_alternative<Reconcile>(m_intent.request) || m_intent.action == Action::Deliver));
    m_forceHint->setVisible(previewing && m_plan.needsForce());
    m_forceKey->setVisible(previewing && m_plan.needsForce());
    m_locked->sayIfLocked(m_session.lock(), possible, m_plan.needsForce() && !m_plan.forced ? m_forceKey : m_reason);
    m_progress->setVisible(m_stage == Stage::Planning || m_stage == Stage::Applying);
    m_copy->setVisible(m_plan.steps.size() > 1);
    if (possible) {
        const QString host = m_plan.destination ? QUrl(m_plan.destination->url).host(QUrl::FullyEncoded) : QString();
        const QString doing =
            host.isEmpty() ? whatItDoes(m_plan) : tr("%1 to %2").arg(whatItDoes(m_plan), elided(host, 40));
        m_confirm->setText(m_plan.needsForce() ? tr("Force: %1").arg(doing) : doing);
    }
    m_confirm->setEnabled(changes > 0 && unlocked && !m_reason->text().trimmed().isEmpty());
    const QString leave = possible || m_stage == Stage::Planning ? tr("Cancel") : tr("Close");
    m_close->setText(m_stage == Stage::Applying ? tr("Stop") : leave);
}

void RepairDialog::apply()
{
    m_stage = Stage::Applying;
    m_close->setFocus();
    m_message->clear();
    if (m_plan.destination)
        m_headline->setText(tr("Sending the trial run, and waiting for the ledger to show it claimed…"));
    updateControls();
    m_session.apply(
        m_jobs, m_table, m_plan, m_reason->text(), this,
        [this](qint64 done, qint64 total) {
            m_progress->setRange(0, static_cast<int>(total));
            m_progress->setValue(static_cast<int>(done));
            m_headline->setText((m_plan.destination ? tr("Sent: %1 of %2") : tr("Applying: %1 of %2"))
                                    .arg(formatCount(done), formatCount(total)));
        },
        [this](const Result<RepairResult>& report) { showReport(report); });
}

void RepairDialog::showReport(const Result<RepairResult>& report)
{
    m_stage = report ? Stage::Ended : Stage::Previewing;
    if (const std::optional<Error> error = report ? report->stoppedBy : report.error())
        m_message->say(Banner::Tone::Error, error->message);
    if (report) {
        const qint64 changed = report->count(Outcome::Kind::Changed);
        const bool unknown = report->count(Outcome::Kind::Unknown) > 0;
        m_title->setText(titleOf(m_plan, *report));
        m_headline->setText(
            changed > 0 || unknown
                ? tr("Recorded as repair %1. The Repairs tab shows what becomes of each key.").arg(report->repair)
                : QString());
        showSteps(*report);
        offerToDeliver(*report);
    }
    updateControls();
}

void RepairDialog::offerToDeliver(const RepairResult& report)
{
    const qint64 released = std::ranges::count_if(m_plan.changedBy(Action::Release), [&](qsizetype step) {
        return report.outcomes[step].kind == Outcome::Kind::Changed;
    });
    const bool hasPayloads = m_table.definition.integrations.destination || !likelyPayloads(m_table).isEmpty();
    m_next->setVisible(released > 0 && m_plan.holds == Holds::Runs && m_plan.releaseBy != ReleaseBy::Queued &&
                       hasPayloads);
    m_next->setText(tr("Deliver the %1 released…").arg(formatCount(released)));
    connect(m_next, &QPushButton::clicked, this, [this, repair = report.repair] {
        close();
        emit nextRequested({.action = Action::Deliver, .request = DeliverRuns{repair}, .reason = m_reason->text()});
    });
}

void RepairDialog::reject()
{
    if (m_stage == Stage::Applying)
        return m_jobs.cancel();
    QDialog::reject();
}

} // namespace ledgerdesk
