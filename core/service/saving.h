#pragma once

#include <functional>

// Writing settings syncs their file, which on a busy disk takes over a second.

namespace ledgerdesk {

/// On another thread, in the order of asking.
void saveInBackground(std::function<void()> save);

/// Before reading settings, and before the program ends.
void waitForSaves();

} // namespace ledgerdesk
