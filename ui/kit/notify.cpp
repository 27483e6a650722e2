#include "ui/kit/notify.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QVariantMap>

namespace ledgerdesk {

void notifyDesktop(QWidget* window, const QString& summary, const QString& body)
{
    QApplication::alert(window);
    QDBusMessage call = QDBusMessage::createMethodCall(
        "org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.freedesktop.Notifications", "Notify");
    constexpr int desktopsOwnTimeout = -1;
    // The body is read as markup, and the summary is not.
    call << "ledgerdesk" << 0U << "ledgerdesk" << summary << body.toHtmlEscaped() << QStringList()
         << QVariantMap{{"desktop-entry", "ledgerdesk"}} << desktopsOwnTimeout;
    QDBusConnection::sessionBus().send(call);
}

} // namespace ledgerdesk
