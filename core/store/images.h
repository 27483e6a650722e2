#pragma once

#include "core/ledger/audit.h"
#include "core/ledger/ledger.h"
#include "core/store/queries.h"
#include <QJsonObject>

namespace ledgerdesk {

Image imageOf(const Ledger& ledger, const Row& row);

RunRef refOf(const Ledger& ledger, const Image& image);

/// As it may be shown or written out. Values are strings, so that no reader of the JSON rounds a number.
QJsonObject shownImage(const Ledger& ledger, const Image& image, Secrets secrets);

} // namespace ledgerdesk
