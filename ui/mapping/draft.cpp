#include "ui/mapping/draft.h"

#include "core/base/text.h"
#include "ui/kit/kit.h"

#include <QScrollBar>
#include <QTimer>

namespace ledgerdesk {

namespace {

QList<QWidget*> controlsIn(const QWidget* page)
{
    QList<QWidget*> controls = page ? page->findChildren<QWidget*>() : QList<QWidget*>();
    controls.removeIf([](const QWidget* widget) {
        return (widget->focusPolicy() & Qt::TabFocus) == 0 || widget->focusProxy() ||
               widget->window()->windowType() == Qt::Popup;
    });
    return controls;
}

/// Those that have the name, so that controls which came or went elsewhere do not shift the count.
QList<QWidget*> named(QList<QWidget*> controls, const QString& name)
{
    controls.removeIf([&](const QWidget* widget) { return widget->objectName() != name; });
    return controls;
}

} // namespace

DraftPage::DraftPage(Draft& draft) : m_draft(draft)
{
    setWidgetResizable(true);
}

void DraftPage::rebuild()
{
    const int place = verticalScrollBar()->value();
    const QWidget* focused = window()->focusWidget();
    const QString name = focused ? focused->objectName() : QString();
    const qsizetype among = named(controlsIn(widget()), name).indexOf(focused);
    setWidget(widgetOf(column({build(), Stretch{}}), {2, 12, 8, 8}));

    // New controls would come after the dialog's buttons for the keyboard, and none would have its focus.
    const QList<QWidget*> controls = controlsIn(widget());
    for (qsizetype index = 0; index < controls.size(); ++index)
        setTabOrder(index == 0 ? this : controls[index - 1], controls[index]);
    if (among >= 0)
        named(controls, name).value(among, this)->setFocus();
    QTimer::singleShot(0, this, [this, place] { verticalScrollBar()->setValue(place); });
}

void DraftPage::restructured()
{
    QTimer::singleShot(0, this, &DraftPage::rebuild); // The control that asked for this is still at work.
    emit edited();
}

QComboBox* DraftPage::newColumnChoice(const Table& table, const QString& current, const char* name)
{
    QComboBox* box = newChoice(tr("Column"), name);
    box->addItem(tr("(no column)"));
    for (const Column& column : table.columns) {
        if (!column.hidden)
            box->addItem(printable(column.name), column.name);
    }
    box->setCurrentIndex(std::max(box->findData(current), 0));
    return box;
}

QString DraftPage::columnIn(const QComboBox* box)
{
    return box->currentData().toString();
}

} // namespace ledgerdesk
