#include "core/service/preferences.h"

#include <QSettings>
#include <QStandardPaths>

namespace ledgerdesk {

namespace {

QString path()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/ledgerdesk/window.ini";
}

} // namespace

Preferences Preferences::load()
{
    const QSettings stored(path(), QSettings::IniFormat);
    return {stored.value("last_ledger").toString(), stored.value("zone", Preferences().zone).toString(),
            stored.value("appearance").toString(), stored.value("geometry").toByteArray()};
}

void Preferences::save() const
{
    QSettings stored(path(), QSettings::IniFormat);
    if (stored.value("format").toInt() > format) // They belong to a newer version.
        return;
    stored.setValue("format", format);
    stored.setValue("last_ledger", lastLedger);
    stored.setValue("zone", zone);
    stored.setValue("appearance", appearance);
    stored.setValue("geometry", geometry);
}

} // namespace ledgerdesk
