#pragma once

#include "core/base/result.h"

#include <QStringList>

namespace ledgerdesk {

inline constexpr qsizetype mostKeys = 250'000;

/// Reads keys, one a line, as copied from a spreadsheet or a ticket. Blank lines, repeats, padding, a list's bullets
/// and the quotes that a spreadsheet adds are dropped. A list with no key is an error: it must not pass for "no
/// filter".
Result<QStringList> parseKeyList(const QString& text);

/// The same from a file, or from standard input if the path is "-".
Result<QStringList> readKeyList(const QString& path);

} // namespace ledgerdesk
