#pragma once

#include <QLabel>

namespace ledgerdesk {

/// A muted line that takes only the room that is left. What does not fit ends in an ellipsis, and is whole in a
/// tooltip.
QLabel* newCaption(const char* name = "");

} // namespace ledgerdesk
