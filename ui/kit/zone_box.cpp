#include "ui/kit/zone_box.h"

#include "core/base/text.h"

#include <QCompleter>
#include <QLineEdit>
#include <QWheelEvent>

namespace ledgerdesk {

ZoneBox::ZoneBox(const QString& accessibleName, const char* name)
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setToolTip(accessibleName);
    setEditable(true);
    setInsertPolicy(NoInsert);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(11);
    setMaxVisibleItems(20);

    completer()->setFilterMode(Qt::MatchContains);
    completer()->setCompletionMode(QCompleter::PopupCompletion);
    lineEdit()->setPlaceholderText(tr("Choose a zone"));
    setZone({});
    connect(this, &QComboBox::activated, this, &ZoneBox::take);
    connect(lineEdit(), &QLineEdit::editingFinished, this, &ZoneBox::take);
}

void ZoneBox::setZone(const std::optional<Zone>& zone)
{
    m_zone = zone;
    setCurrentIndex(zone ? findText(zone->name()) : -1);
    setEditText(zone ? zone->name() : QString());
    lineEdit()->setCursorPosition(0);
}

// Reading the list of zones takes long enough to delay a ledger's first rows.
void ZoneBox::focusInEvent(QFocusEvent* event)
{
    if (count() == 0) {
        QStringList zones = QStringList{Zone::local().name(), Zone().name()} + Zone::knownNames().filter("/");
        zones.removeDuplicates();
        addItems(zones);
        setZone(m_zone);
    }
    QComboBox::focusInEvent(event);
}

void ZoneBox::take()
{
    const Result<Zone> typed = Zone::named(currentText());
    const bool changed = typed && *typed != m_zone;
    setZone(changed ? *typed : m_zone);
    if (changed)
        emit picked();
}

void ZoneBox::wheelEvent(QWheelEvent* event)
{
    event->ignore();
}

} // namespace ledgerdesk
