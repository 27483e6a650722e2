#pragma once

#include "core/base/time.h"

#include <array>

namespace ledgerdesk {

/// What a linked n8n says of a claim's holder.
enum class Holder : quint8 {
    Unasked,
    Alive,     ///< It, or a retry of it, is queued, running or waiting.
    Succeeded, ///< So the work probably happened.
    Ended,     ///< In any other way.
    Foreign,   ///< An execution with its id has ended, but in another workflow, and so proves nothing.
    Missing,   ///< Which proves nothing either: successes vanish too.
    Unreadable,
};
constexpr auto names(Holder)
{
    return std::array{"unasked", "alive", "succeeded", "ended", "other-workflow", "missing", "unreadable"};
}

/// One run of an n8n workflow.
struct Execution {
    /// Unrecorded has ended, with saving turned off.
    enum class Status : quint8 { Queued, Running, Waiting, Succeeded, Failed, Crashed, Cancelled, Unrecorded, Gone };

    struct Retry {
        qint64 id = 0;
        Status status = Status::Gone;

        bool operator==(const Retry&) const = default;
    };

    qint64 id = 0;
    Status status = Status::Gone;
    QString workflowId;
    QString workflowName;
    std::optional<Instant> waitsUntil; ///< Absent if it waits for a call.
    QList<Retry> retries;              ///< Retries of retries too, oldest first.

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
