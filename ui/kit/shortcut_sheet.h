#pragma once

#include <QWidget>

namespace ledgerdesk {

/// Lists the shortcut of every action in the window, and the keys that controls take themselves.
void showShortcuts(QWidget* window);

} // namespace ledgerdesk
