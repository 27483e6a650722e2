#pragma once

#include "core/model/definition.h"
#include "core/model/finding.h"

#include <QColor>
#include <QFont>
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
    QColor of(Severity severity) const;
};

const Theme& theme();
/// Also that of whatever is printed or saved.
Theme lightTheme();
/// A style sheet from the resources, with each @name replaced by that colour.
QString styleSheetOf(const QString& resource, const Theme& colours);
/// For text that is drawn to scale, whatever the screen's settings.
QFont paperFont(int pixels, QFont::Weight weight = QFont::Normal);
/// Shaping is turned off for speed and for searchable PDFs. Qt keeps it for Indic scripts, but not for Arabic.
QFont shapedFor(const QString& text, QFont font);
/// Restyles the whole application.
void applyTheme(Appearance appearance, bool desktopIsDark);

} // namespace ledgerdesk
