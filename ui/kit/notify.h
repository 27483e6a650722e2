#pragma once

#include <QString>

class QWidget;

namespace ledgerdesk {

/// Asks the desktop to show a notification, and marks the window as wanting attention. Never waits.
void notifyDesktop(QWidget* window, const QString& summary, const QString& body);

} // namespace ledgerdesk
