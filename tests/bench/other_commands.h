#pragma once

#include "tests/support/database.h"

namespace ledgerdesk {

/// The smaller jobs on the reference ledger, in the window and on the command line: listing, sorting, exporting and
/// checking; then a release of everything stuck, its audit and its undo.
void benchOtherCommands(const Database& db, double openByHand);

} // namespace ledgerdesk
