#include "ui/kit/banner.h"

#include "core/base/text.h"
#include "core/service/repair_lock.h"
#include "ui/kit/kit.h"

#include <array>

namespace ledgerdesk {

Banner::Banner(const char* name) : m_message(newParagraph()), m_button(newButton({}, "action"))
{
    setObjectName(name);
    setContent(this, row({Grow{m_message}, m_button}), {12, 6, 6, 6});
    m_message->setMinimumHeight(24);
    connect(m_button, &QPushButton::clicked, this, [this] {
        const std::function<void()> action = m_action; // It may say something else.
        action();
    });
    hide();
}

void Banner::say(Tone tone, const QString& message, const QString& actionText, std::function<void()> action)
{
    setStyleProperty(this, "tone", std::array{"note", "warning", "error"}.at(static_cast<size_t>(tone)));
    m_tone = tone;
    m_message->setText(message);
    m_button->setText(actionText);
    m_button->setVisible(!actionText.isEmpty());
    m_action = std::move(action);
    setVisible(!message.isEmpty());
}

void Banner::sayIfLocked(RepairLock& lock, bool needed, QWidget* next)
{
    say(Tone::Warning, needed && !lock.isUnlocked() ? tr("This ledger is read-only until you unlock it.") : QString(),
        tr("Unlock repairs"), [&lock, next] {
            next->setFocus(); // Or it would come as if by Tab, which selects what has been typed.
            lock.unlock();
        });
}

QString Banner::text() const
{
    return m_message->text();
}

} // namespace ledgerdesk
