#include "ui/repairs/trigger_dialog.h"

#include "core/base/text.h"
#include "ui/kit/banner.h"
#include "ui/kit/kit.h"

namespace ledgerdesk {

TriggerDialog::TriggerDialog(Session& session, Action action, QWidget* parent)
    : QDialog(parent), m_lane(session.ledger())
{
    setObjectName("triggerDialog");
    setWindowTitle(labelOf(action));
    const Instant cutoff = session.now() - std::chrono::days(30);
    QLabel* advice = newParagraph({}, Look::Muted);
    QPlainTextEdit* sql = newCodeView(tr("SQL"), "sql");
    auto* error = new Banner("message");
    auto* locked = new Banner("locked");
    QLineEdit* reason = newField(tr("Reason, for the audit (required)"), "reason");
    QPushButton* cancel = newButton(tr("Close"), "close");
    QPushButton* confirm = newButton(labelOf(action), "confirm", Look::Danger);
    setContent(this,
               column({newLabel(labelOf(action), Look::Title), advice, error, Grow{sql}, locked, reason,
                       row({Stretch{}, cancel, confirm})},
                      10),
               {20, 16, 20, 16});
    resize(760, 520);

    RepairLock* lock = &session.lock();
    const auto updateControls = [=, this] {
        reason->setVisible(m_runnable);
        confirm->setVisible(m_runnable);
        confirm->setEnabled(lock->isUnlocked() && !reason->text().trimmed().isEmpty());
        locked->sayIfLocked(*lock, m_runnable);
    };
    updateControls();
    connect(reason, &QLineEdit::textChanged, this, updateControls);
    connect(lock, &RepairLock::changed, this, updateControls);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(confirm, &QPushButton::clicked, this, [=, this] {
        if (!lock->use() || m_lane.isBusy())
            return;
        m_lane.enqueue(
            this,
            [action, cutoff, why = reason->text()](Job& job) {
                return changeTrigger(job.store(), action, cutoff, why);
            },
            [=, this](const Result<>& changed) {
                changed ? accept() : error->say(Banner::Tone::Error, changed.error().message);
            });
    });
    m_lane.enqueue(
        this, [action, cutoff](Job& job) { return job.store().triggerWork(action, cutoff); },
        [=, this](const Result<Store::TriggerWork>& work) {
            if (!work)
                return error->say(Banner::Tone::Error, work.error().message);
            advice->setText(triggerAdvice(action, work->byHandOnly));
            sql->setPlainText(work->script());
            m_runnable = !work->byHandOnly;
            updateControls();
        });
}

} // namespace ledgerdesk
