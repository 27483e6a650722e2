#include "ui/repairs/trigger_dialog.h"

#include "core/base/text.h"
#include "ui/kit/kit.h"

namespace ledgerdesk {

TriggerDialog::TriggerDialog(Session& session, Action action, QWidget* parent)
    : FormDialog("triggerDialog", labelOf(action), triggerAdvice(action, false), labelOf(action), parent),
      m_lock(session.lock()), m_action(action), m_cutoff(session.now() - usualLogSpan), m_jobs(session.scheduler()),
      m_sql(newCodeView(tr("SQL"), "sql")), m_locked(new Banner("locked")),
      m_reason(newField(tr("Reason, for the audit (required)"), "reason"))
{
    for (QWidget* widget : std::initializer_list<QWidget*>{m_sql, m_locked, m_reason})
        form().addRow(widget);
    setLook(&confirm(), Look::Danger);
    confirm().setDefault(false);
    resize(760, 520);
    updateControls();

    connect(m_reason, &QLineEdit::textChanged, this, &TriggerDialog::updateControls);
    connect(&m_lock, &RepairLock::changed, this, &TriggerDialog::updateControls);
    connect(this, &FormDialog::confirmed, this, &TriggerDialog::run);
    m_jobs.enqueue(
        this, [action, cutoff = m_cutoff](Job& job) { return job.ledger().triggerWork(action, cutoff); },
        [this](const Result<TriggerWork>& work) { showWork(work); });
}

void TriggerDialog::showWork(const Result<TriggerWork>& work)
{
    if (!work)
        return message().say(Banner::Tone::Error, work.error().message);
    setAbout(triggerAdvice(m_action, work->byHandOnly));
    m_sql->setPlainText(work->script());
    m_runnable = !work->byHandOnly;
    updateControls();
    if (m_runnable)
        m_reason->setFocus();
}

void TriggerDialog::updateControls()
{
    m_reason->setVisible(m_runnable);
    confirm().setVisible(m_runnable);
    confirm().setEnabled(m_lock.isUnlocked() && !m_reason->text().trimmed().isEmpty());
    m_locked->sayIfLocked(m_lock, m_runnable, m_reason);
}

void TriggerDialog::run()
{
    if (!m_lock.use() || m_jobs.isBusy())
        return;
    m_jobs.enqueue(
        this,
        [action = m_action, cutoff = m_cutoff, why = m_reason->text()](Job& job) {
            return job.ledger().runTriggerWork(action, cutoff, why);
        },
        [this](const Result<>& changed) {
            changed ? accept() : message().say(Banner::Tone::Error, changed.error().message);
        });
}

} // namespace ledgerdesk
