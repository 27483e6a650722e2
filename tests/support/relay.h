#pragma once

#include "core/base/time.h"
#include "core/model/address.h"

#include <mutex>
#include <thread>

namespace ledgerdesk {

/// A TCP relay on loopback in front of a test server, which can be slow, and can cut its connections.
class Relay {
public:
    explicit Relay(Address target, Duration roundTrip = {}, const QString& host = "127.0.0.1");
    ~Relay();
    Q_DISABLE_COPY_MOVE(Relay)

    /// The target, by way of the relay.
    const Address& address() const { return m_address; }

    int connections() const { return m_connections; }
    /// How often a client has spoken after hearing from the server, on all connections together.
    int questions() const { return m_questions; }

    /// While it is down, every connection is cut.
    void setDown(bool down) { m_down = down; }

    /// GoSilent leaves the connection open, and passes nothing more either way.
    enum class Cut { BeforeServerSeesIt, BeforeClientHearsBack, GoSilent };
    /// Cuts the next connection that sends `statement` after it has sent `prelude`.
    void cutAt(const QByteArray& prelude, const QByteArray& statement, Cut cut, bool stayDown = false);

private:
    struct Trap {
        QByteArray prelude;
        QByteArray statement;
        Cut cut;
        bool stayDown;
    };
    void serve(int client, const std::stop_token& stop);
    std::optional<Trap> spring(const QByteArray& sent, bool& primed);

    Address m_address;
    int m_targetPort;
    Duration m_roundTrip;
    int m_listener;
    std::atomic<bool> m_down = false;
    std::atomic<int> m_connections = 0;
    std::atomic<int> m_questions = 0;
    std::mutex m_mutex;
    std::optional<Trap> m_trap;
    std::jthread m_acceptor;
};

} // namespace ledgerdesk
