#pragma once

#include "core/base/result.h"

#include <chrono>
#include <condition_variable>
#include <stop_token>

namespace ledgerdesk {

/// Sleeps, unless it is told to stop.
inline Result<> pauseUntil(std::chrono::steady_clock::time_point time, const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
    return stop.stop_requested() ? Result<>(cancelled()) : Result<>();
}

} // namespace ledgerdesk
