#pragma once

#include "core/base/time.h"
#include "core/model/state.h"

namespace ledgerdesk {

/// How much of the log a prune keeps, unless it is told.
inline constexpr Duration usualLogSpan = std::chrono::days(30);

/// The statements that install or remove the duplicate-counting trigger, or prune its log.
struct TriggerWork {
    QStringList statements;
    bool byHandOnly = false;

    QString script() const { return statements.join(";\n") + ';'; }
};

/// What to know before doing that.
QString triggerAdvice(Action action, bool byHandOnly);

} // namespace ledgerdesk
