#include "ui/mapping/draft.h"

#include "core/base/text.h"
#include "ui/kit/kit.h"

#include <QScrollBar>
#include <QTimer>

namespace ledgerdesk {

DraftPage::DraftPage(Draft& draft) : m_draft(draft)
{
    setWidgetResizable(true);
}

void DraftPage::rebuild()
{
    const int place = verticalScrollBar()->value();
    setWidget(widgetOf(column({build(), Stretch{}}), {2, 12, 8, 8}));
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
