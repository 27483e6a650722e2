#pragma once

#include "core/base/time.h"

#include <QtGlobal>

#include <atomic>
#include <functional>
#include <thread>

namespace ledgerdesk {

/// Hangs up a link that has gone silent. A proxy or a tunnel can keep one open for ever, and answer its keep-alives.
class Watchdog {
public:
    /// After `patience` without traffic, `isAtWork` is asked whether the server is still busy with the statement.
    Watchdog(int socket, Duration patience, std::function<bool(const std::stop_token&)> isAtWork);
    ~Watchdog();
    Q_DISABLE_COPY_MOVE(Watchdog)

    /// Runs a call that waits for the server. Only then does silence count.
    template <class Call>
    auto during(Call call)
    {
        m_steps.fetch_add(1, std::memory_order_relaxed);
        const auto result = call();
        m_steps.fetch_add(1, std::memory_order_relaxed);
        return result;
    }

    void hangUp();
    bool hasHungUp() const { return m_hungUp; }

private:
    void watch(Duration patience, const std::function<bool(const std::stop_token&)>& isAtWork,
               const std::stop_token& stop);
    /// Grows with any sign of life.
    quint64 progress() const;

    int m_socket;                     ///< A copy, since the client library may close its own at any time.
    std::atomic<quint64> m_steps = 0; ///< Odd during a call.
    std::atomic<bool> m_hungUp = false;
    std::jthread m_thread;
};

} // namespace ledgerdesk
