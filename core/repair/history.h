#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

/// What has become of a key since it was repaired.
enum class Fate { None, StillFree, Unchanged, ClaimedAgain, Done, Failed, LateWorker, Undone, Gone, Changed };
constexpr auto names(Fate)
{
    return std::array{
        "none",   "still-free", "unchanged", "claimed-again", "done", "failed", "overwritten-by-late-worker",
        "undone", "gone",       "changed"};
}

QString labelOf(Fate fate);

struct HistoryEntry {
    AuditEntry entry;
    Fate fate = Fate::None;
};

using History = QList<HistoryEntry>;

Result<History> withFates(Store& store, const AuditEntries& entries);
/// Without their images, which may be of any size.
Result<History> readHistory(Store& store, const AuditQuery& query);

/// Of all the keys of one repair.
Result<QMap<Fate, qint64>> countFates(Store& store, const QString& repair);

/// The latest release that deleted the row of a key which this filter looks for, and that was not undone.
Result<std::optional<HistoryEntry>> findDeletedKey(Store& store, const Filter& filter);

/// "Release (delete), forced"
QString describe(const RepairHeader& repair);

} // namespace ledgerdesk
