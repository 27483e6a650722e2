#pragma once

#include <QFrame>
#include <functional>

class QLabel;
class QPushButton;

namespace ledgerdesk {

class RepairLock;

/// A message in the page, with at most one thing to do about it. Hidden while it has nothing to say.
class Banner : public QFrame {
public:
    enum class Tone { Note, Warning, Error };

    explicit Banner(const char* name);

    void say(Tone tone, const QString& message, const QString& actionText = {}, std::function<void()> action = {});
    void clear() { say(Tone::Note, {}); }
    /// Offers to unlock, for as long as that is `needed` and has not been done. The focus then goes on to `next`.
    void sayIfLocked(RepairLock& lock, bool needed, QWidget* next);
    Tone tone() const { return m_tone; }
    QString text() const;

private:
    Tone m_tone = Tone::Note;
    QLabel* m_message;
    QPushButton* m_button;
    std::function<void()> m_action;
};

} // namespace ledgerdesk
