#pragma once

#include <QString>

class QPlainTextEdit;

namespace ledgerdesk {

/// Longer values are cut for display, since laying them out would hold the window.
inline constexpr qsizetype longestShown = 30'000;
/// As much of a value as is worth masking for that. JSON that is cut is not indented, so it is well above.
inline constexpr qsizetype longestMasked = longestShown * 10;

/// Colours indented JSON, and greys lines that start with "# ".
QPlainTextEdit* newJsonView(const char* name);
/// Indented, and after its steps if it is a trace.
QString readable(const QString& text);

} // namespace ledgerdesk
