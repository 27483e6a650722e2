#pragma once

#include <QRegularExpression>

namespace ledgerdesk {

/// Whether all of the text matches a pattern with `*`, `?`, `[abc]` and `\`, as Redis reads them.
QRegularExpression globExpression(const QString& pattern);

} // namespace ledgerdesk
