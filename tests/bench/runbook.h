#pragma once

#include "tests/support/database.h"

namespace ledgerdesk {

/// Works the outage of Variant::Outage from the complaint to the report, in the window and then by commands, and prints
/// what each step took.
void benchRunbook(const Database& db);

} // namespace ledgerdesk
