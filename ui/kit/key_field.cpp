#include "ui/kit/key_field.h"

#include "core/base/text.h"
#include "core/model/key_list.h"
#include "ui/kit/glyph.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>

namespace ledgerdesk {

KeyField::KeyField(const QString& placeholder, const char* name, Scheduler& scheduler, std::function<Ledger()> table)
    : m_placeholder(placeholder), m_table(std::move(table)), m_jobs(scheduler)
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
    m_list = keys;
    const QString list =
        keys.size() == 1 ? printable(elided(keys.first(), 200)) : tr("A list of %1 keys").arg(formatCount(keys.size()));
    setPlaceholderText(keys.isEmpty() ? m_placeholder : list);
}

void KeyField::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Down) {
        emit left();
    } else if (event->key() == Qt::Key_Escape) {
        m_jobs.drop();
        setText({});
        emit escaped();
    } else if (!event->matches(QKeySequence::Paste) || !takeList(QApplication::clipboard()->text())) {
        QLineEdit::keyPressEvent(event);
    }
}

bool KeyField::takeList(QString text)
{
    if (!text.trimmed().contains('\n') && !text.trimmed().contains('\r'))
        return false;
    setText({});
    // Until it is read its lines count as they stand, so that a repair begun meanwhile cannot take the whole ledger.
    const QStringList before = m_list;
    const QStringList lines = QString(text).replace('\r', '\n').split('\n', Qt::SkipEmptyParts).mid(0, mostKeys);
    emit listPasted(lines);
    m_jobs.replace(
        this, [text = std::move(text), table = m_table()](Job& job) { return job.on(table).keysIn(text); },
        [this, before, lines](const Result<QStringList>& keys) {
            if (m_list == lines && keys != lines)
                emit listPasted(keys.value_or(before));
            if (!keys)
                emit failed(keys.error().message);
        });
    return true;
}

} // namespace ledgerdesk
