#include "ui/kit/form_dialog.h"

#include "core/base/text.h"
#include "ui/kit/kit.h"

#include <QFormLayout>

namespace ledgerdesk {

FormDialog::FormDialog(const char* name, const QString& title, const QString& about, const QString& action,
                       QWidget* parent)
    : QDialog(parent), m_about(newParagraph(about, Look::Muted)), m_form(new QFormLayout),
      m_message(new Banner("message")), m_close(newButton(tr("Cancel"), "close")),
      m_confirm(newButton(action, "confirm", Look::Primary)), m_buttons(row({Stretch{}}))
{
    setObjectName(name);
    setWindowTitle(title);
    m_buttons->addWidget(m_close);
    m_buttons->addWidget(m_confirm);
    m_confirm->setDefault(true);
    setContent(
        this,
        column({newParagraph(title, Look::Title, "title"), m_about, Grow{widgetOf(m_form)}, m_message, m_buttons}, 10),
        {20, 16, 20, 16});
    setMinimumWidth(620);
    connect(m_close, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_confirm, &QPushButton::clicked, this, &FormDialog::confirmed);
}

// The buttons were made before the fields, and so would come first for the keyboard.
void FormDialog::showEvent(QShowEvent* event)
{
    QList<QWidget*> order = m_form->parentWidget()->findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    for (int index = 0; index < m_buttons->count(); ++index)
        order << m_buttons->itemAt(index)->widget();
    order.removeIf([](const QWidget* widget) { return !widget || (widget->focusPolicy() & Qt::TabFocus) == 0; });
    for (qsizetype index = 1; index < order.size(); ++index)
        setTabOrder(order[index - 1], order[index]);
    order.first()->setFocus();
    QDialog::showEvent(event);
}

void FormDialog::setAbout(const QString& about)
{
    m_about->setText(about);
}

void FormDialog::offerToClose()
{
    m_confirm->hide();
    m_close->setText(tr("Close"));
    m_close->setDefault(true);
    m_close->setFocus();
}

void FormDialog::addBesideButtons(QWidget* widget)
{
    m_buttons->insertWidget(0, widget);
}

} // namespace ledgerdesk
