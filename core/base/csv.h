#pragma once

#include <QByteArray>
#include <QStringList>
#include <QStringView>

namespace ledgerdesk {

/// Whether a spreadsheet would take this text for a formula.
bool readsAsFormula(QStringView text);

/// Rows as text that pastes into a spreadsheet's cells.
QString tabSeparated(const QList<QStringList>& rows);

/// Appends one field as UTF-8: quoted where it must be, and with an apostrophe before anything that would be a formula.
void appendField(QByteArray& out, QStringView text, char separator = ',');

/// Takes the first record off the text. A field in quotes may hold separators and line breaks.
QStringList takeRecord(QStringView& text, QChar separator);

} // namespace ledgerdesk
