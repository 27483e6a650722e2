#pragma once

#include "core/model/state.h"
#include <QIcon>

namespace ledgerdesk {

/// Each state has a shape of its own, so that colour is never the only sign.
enum class Glyph { Stuck, Pending, Done, Failed, Queued, Other, Duplicate, Locked, Unlocked, Search };

Glyph glyphOf(State state, bool stuck = false);

/// In the colours of the theme at the time it is painted.
QIcon iconOf(Glyph glyph);

} // namespace ledgerdesk
