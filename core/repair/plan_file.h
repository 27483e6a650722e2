#pragma once

#include "core/model/plan.h"

namespace ledgerdesk {

inline constexpr int planFormat = 1;

/// A plan as JSON. It holds keys and new values unmasked, and no rows.
QByteArray planText(const Plan& plan);
Result<Plan> parsePlan(const QByteArray& text);

} // namespace ledgerdesk
