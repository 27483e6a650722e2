#include "ui/kit/desktop_colours.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusVariant>
#include <QPalette>

namespace ledgerdesk {

namespace {

constexpr auto portal = "org.freedesktop.portal.Desktop";
constexpr auto portalPath = "/org/freedesktop/portal/desktop";
constexpr auto settings = "org.freedesktop.portal.Settings";
constexpr auto appearance = "org.freedesktop.appearance";
constexpr auto scheme = "color-scheme";

bool paletteIsDark()
{
    // Read once, before any palette of ours replaces the desktop's.
    static const bool dark = QApplication::palette().window().color().lightness() < 128;
    return dark;
}

} // namespace

DesktopColours::DesktopColours() : m_paletteIsDark(paletteIsDark())
{
    qRegisterMetaType<QDBusVariant>(); // The slot is looked up by the names of its types.
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect({}, portalPath, settings, "SettingChanged", this, SLOT(onSetting(QString, QString, QDBusVariant)));
    QDBusMessage question = QDBusMessage::createMethodCall(portal, portalPath, settings, "Read");
    question << appearance << scheme;
    connect(new QDBusPendingCallWatcher(bus.asyncCall(question), this), &QDBusPendingCallWatcher::finished, this,
            [this](const QDBusPendingCallWatcher* call) {
                // Read wraps its answer in two variants.
                if (!call->isError())
                    onSetting(appearance, scheme,
                              call->reply().arguments().value(0).value<QDBusVariant>().variant().value<QDBusVariant>());
            });
}

void DesktopColours::onSetting(const QString& group, const QString& name, const QDBusVariant& value)
{
    if (group != appearance || name != scheme)
        return;
    enum Preference { None, Dark };
    const bool wasDark = areDark();
    const int preference = value.variant().toInt();
    m_prefersDark = preference == None ? std::nullopt : std::optional(preference == Dark);
    if (areDark() != wasDark)
        emit changed();
}

} // namespace ledgerdesk
