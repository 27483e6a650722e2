#pragma once

#include "core/repair/plan.h"

namespace ledgerdesk {

/// In characters. A plan holds every row that it will write back.
inline constexpr qint64 largestUndo = 250'000'000;

/// Plans to take back a whole repair, or what it did to the runs with these keys.
Result<Plan> planUndo(Store& store, const QString& repair, const QStringList& keys = {}, qint64 largest = largestUndo);

/// Whether the row is still as the entry left it.
Verdict judgeUndo(const Ledger& ledger, const AuditEntry& entry, const Standing& standing);

/// What to write back: the row as it was, less any duplicates that have been counted since. Nothing if there was no
/// row.
std::optional<Image> imageToRestore(const Ledger& ledger, const AuditEntry& entry);

/// The columns of `image` in which the row differs, other than generated ones.
QStringList differences(const Ledger& ledger, const Image& image, const Row& row);

} // namespace ledgerdesk
