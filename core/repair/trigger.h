#pragma once

#include "core/store/store.h"

namespace ledgerdesk {

/// How much of the log a prune keeps, unless it is told.
inline constexpr Duration usualLogSpan = std::chrono::days(30);

/// Installs or removes the trigger that counts duplicates, or prunes its log. Audited like any repair.
Result<> changeTrigger(Store& store, Action action, Instant cutoff, const QString& reason);

/// What to know before doing that.
QString triggerAdvice(Action action, bool byHandOnly);

} // namespace ledgerdesk
