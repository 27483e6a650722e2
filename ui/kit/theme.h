#pragma once

#include "core/ledger/ledger.h"

#include <QColor>
#include <QIcon>

namespace ledgerdesk {

enum class Appearance { System, Light, Dark };
constexpr auto names(Appearance)
{
    return std::array{"system", "light", "dark"};
}

struct Theme {
    QColor window, sidebar, card, hover, line, border, control, text, muted, faint, accent, selection, warning, danger;
    QColor stuck, pending, done, failed, queued, duplicate;

    QColor of(State state) const;
    QColor of(Environment environment) const;
};

const Theme& theme();
/// Restyles the whole application.
void applyTheme(Appearance appearance);

/// Each state has a shape of its own, so that colour is never the only sign.
enum class Glyph { Stuck, Pending, Done, Failed, Queued, Other, Duplicate, Locked, Unlocked, Search };

Glyph glyphOf(State state, bool stuck = false);
/// In the colours of the theme at the time it is painted.
QIcon iconOf(Glyph glyph);

} // namespace ledgerdesk
