#pragma once

#include "core/model/change.h"
#include "core/model/evidence.h"

namespace ledgerdesk {

/// What has become of a key since it was repaired.
enum class SinceThen { None, StillFree, Unchanged, ClaimedAgain, Done, Failed, LateWorker, Undone, Gone, Changed };

constexpr auto names(SinceThen)
{
    return std::array{
        "none",   "still-free", "unchanged", "claimed-again", "done", "failed", "overwritten-by-late-worker",
        "undone", "gone",       "changed"};
}

QString labelOf(SinceThen sinceThen);

struct HistoryEntry {
    AuditEntry entry;
    SinceThen sinceThen = SinceThen::None;
};

using History = QList<HistoryEntry>;

/// "Release (delete), forced"
QString describe(const RepairHeader& repair);

/// All that is known of one run.
struct RunDetails {
    CurrentRun current;
    History history;
    QList<Evidence> evidence;
};

struct TimelineEvent {
    Instant at;
    QString text; ///< Masked and printable, and possibly of two lines.
};

/// What happened to the run, to the other rows of its key and in its repairs. Newest first.
QList<TimelineEvent> timelineOf(const RunDetails& details);

} // namespace ledgerdesk
