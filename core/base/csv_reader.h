#pragma once

#include <QStringList>

namespace ledgerdesk {

/// Takes the first record off the text. A field in quotes may hold separators and line breaks.
QStringList takeRecord(QStringView& text, QChar separator);

} // namespace ledgerdesk
