#pragma once

#include "core/model/plan.h"

namespace ledgerdesk {

void printPlan(const Ledger& ledger, const Plan& plan);
void printReport(const Plan& plan, const RepairResult& report);
/// With no report, the plan alone.
void printRepairAsJson(const Plan& plan, const std::optional<RepairResult>& report);
/// The JSON of a repair that has no plan.
void printUnplanned(const QString& error);

} // namespace ledgerdesk
