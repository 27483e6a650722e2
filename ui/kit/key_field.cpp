#include "ui/kit/key_field.h"

#include "core/base/text.h"
#include "core/ledger/key_list.h"
#include "ui/kit/glyph.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>

namespace ledgerdesk {

KeyField::KeyField(const QString& placeholder, const char* name) : m_placeholder(placeholder)
{
    setObjectName(name);
    setAccessibleName(placeholder);
    addAction(iconOf(Glyph::Search), LeadingPosition);
    showList({});
    connect(this, &QLineEdit::textEdited, this, [this](const QString& text) {
        // A paste from the menu or by the middle button arrives as text, and the field cuts a long one short.
        if (text.size() >= maxLength()) {
            clear();
            emit failed(tr("That is too long to search for. Paste a long list with %1.")
                            .arg(QKeySequence(QKeySequence::Paste).toString()));
        } else if (!takeList(text)) {
            emit typed();
        }
    });
}

void KeyField::showList(const QStringList& keys)
{
    setPlaceholderText(keys.isEmpty()     ? m_placeholder
                       : keys.size() == 1 ? printable(elided(keys.first(), 200))
                                          : tr("A list of %1 keys").arg(formatCount(keys.size())));
}

void KeyField::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Down) {
        emit left();
    } else if (event->key() == Qt::Key_Escape) {
        setText({});
        emit escaped();
    } else if (!event->matches(QKeySequence::Paste) || !takeList(QApplication::clipboard()->text())) {
        QLineEdit::keyPressEvent(event);
    }
}

bool KeyField::takeList(const QString& text)
{
    if (!text.trimmed().contains('\n') && !text.trimmed().contains('\r'))
        return false;
    const Result<QStringList> keys = parseKeyList(text);
    setText({}); // Last, since `text` may be the field's own.
    if (keys)
        emit listPasted(*keys);
    else
        emit failed(keys.error().message);
    return true;
}

} // namespace ledgerdesk
