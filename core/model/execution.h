#pragma once

#include "core/base/time.h"

#include <array>

namespace ledgerdesk {

/// What a linked n8n says of a claim's holder.
enum class Holder : quint8 {
    Unasked,
    Alive,     ///< It, a retry of it or its parent is queued, running or waiting.
    Succeeded, ///< So the work probably happened.
    Unclear,   ///< A retry or a sub-workflow succeeded, which may have been with the work or without.
    Ended,     ///< In any other way.
    Foreign,   ///< An execution with its id has ended, but in another workflow, and so proves nothing.
    Missing,   ///< Which proves nothing either: successes vanish too.
    Unreadable,
};
constexpr auto names(Holder)
{
    return std::array{"unasked", "alive", "succeeded", "unclear", "ended", "other-workflow", "missing", "unreadable"};
}

/// What a ledger's row says of the execution that claimed it.
struct HeldBy {
    qint64 execution = 0; ///< Zero unless it is a number that n8n could have given out.
    QString workflowId;

    bool operator==(const HeldBy&) const = default;
};

/// One run of an n8n workflow.
struct Execution {
    /// Unrecorded has ended, with saving turned off.
    enum class Status : quint8 { Queued, Running, Waiting, Succeeded, Failed, Crashed, Cancelled, Unrecorded, Gone };

    struct Relative {
        qint64 id = 0;
        Status status = Status::Gone;

        bool operator==(const Relative&) const = default;
    };

    qint64 id = 0;
    Status status = Status::Gone;
    QString workflowId;
    QString workflowName;
    std::optional<Instant> waitsUntil; ///< Absent if it waits for a call.
    QList<Relative> retries;           ///< Retries of retries too, oldest first.
    bool isSubWorkflow = false;
    QList<Relative> parents; ///< What called it, what called that, and their retries, as far as n8n has kept them.

    bool operator==(const Execution&) const = default;
};

constexpr auto names(Execution::Status)
{
    return std::array{"queued",  "running",   "waiting",    "succeeded", "failed",
                      "crashed", "cancelled", "unrecorded", "gone"};
}

constexpr bool isAlive(Execution::Status status)
{
    return status <= Execution::Status::Waiting;
}

} // namespace ledgerdesk
