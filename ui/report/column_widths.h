#pragma once

#include <QList>

namespace ledgerdesk {

/// Shares out the room among columns that would each like that much. Narrow ones get all of theirs, so that only long
/// texts wrap.
QList<double> columnWidths(const QList<double>& wanted, double room);

} // namespace ledgerdesk
