#include "core/backends/sql/engine/watchdog.h"

#include <condition_variable>
#include <fcntl.h>
#include <linux/tcp.h>
#include <mutex>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace ledgerdesk {

Watchdog::Watchdog(int socket, Duration patience, std::function<bool(const std::stop_token&)> isAtWork)
    : m_socket(fcntl(socket, F_DUPFD_CLOEXEC, 0)),
      m_thread([this, patience, isAtWork = std::move(isAtWork)](const std::stop_token& stop) {
          watch(patience, isAtWork, stop);
      })
{
}

Watchdog::~Watchdog()
{
    m_thread = {};
    close(m_socket);
}

void Watchdog::hangUp()
{
    m_hungUp = true;
    shutdown(m_socket, SHUT_RDWR);
}

quint64 Watchdog::progress() const
{
    tcp_info traffic{}; // Stays at zero for a local socket.
    socklen_t size = sizeof(traffic);
    getsockopt(m_socket, IPPROTO_TCP, TCP_INFO, &traffic, &size);
    return m_steps + traffic.tcpi_bytes_received + traffic.tcpi_bytes_acked;
}

void Watchdog::watch(Duration patience, const std::function<bool(const std::stop_token&)>& isAtWork,
                     const std::stop_token& stop)
{
    constexpr int looks = 10;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    quint64 seen = 0;
    bool isSuspect = false;
    for (int silent = 0; !never.wait_for(lock, stop, patience / looks, [&] { return stop.stop_requested(); });) {
        if (const quint64 now = progress(); std::exchange(seen, now) != now || m_steps % 2 == 0) {
            silent = 0;
            isSuspect = false;
        } else if (isSuspect) { // One look later, since the answer may have been on its way.
            return hangUp();
        } else if (++silent == looks) {
            silent = 0;
            isSuspect = !isAtWork(stop);
        }
    }
}

} // namespace ledgerdesk
