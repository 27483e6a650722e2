#pragma once

#include "core/base/zone.h"
#include "core/ledger/state.h"

#include <QStringList>

namespace ledgerdesk {

/// Which runs. Every part that is set must hold.
struct Filter {
    QList<State> states; ///< Any of these; all if empty.
    bool stuck = false;
    std::optional<QString> workflow;
    std::optional<Instant> since; ///< First seen at or after.
    std::optional<Instant> until; ///< First seen before.
    QStringList keys;             ///< Exactly one of these.
    QString search;               ///< The key contains this, in any case.

    bool admits(State state) const;
    bool admitsTime(Instant firstSeen) const;
    bool hasTimeRange() const { return since || until; }
    bool looksForKeys() const { return !keys.isEmpty() || !search.isEmpty(); }
    bool operator==(const Filter&) const = default;
};

/// The filter as the window applies it: stuck claims and searches ignore the time range, which must not hide an
/// incident.
Filter withoutHidingIncident(Filter filter);

/// Reads a time as typed: ISO 8601 (in `zone` unless it has an offset), or a span before `now` such as "24h".
Result<Instant> parseTypedTime(const QString& text, const Zone& zone, Instant now);

} // namespace ledgerdesk
