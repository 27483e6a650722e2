#pragma once

#include "core/model/plan.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// Applies a plan in short transactions. Each run is held, compared with the plan and judged again before it changes.
/// Fails only for want of a reason: everything else is in the report, since some batches may have been committed.
Result<RepairResult> applyPlan(Store& store, const Plan& plan, const QString& reason, const std::stop_token& stop = {},
                               const ApplyProgress& progress = {});

/// Installs or removes the trigger that counts duplicates, or prunes its log. Audited like any repair.
Result<> changeTrigger(Changer& store, Action action, Instant cutoff, const QString& reason);

/// The statements for that.
Result<TriggerWork> triggerWorkOf(Changer& store, Action action, Instant cutoff);

} // namespace ledgerdesk
