#include "tests/support/relay.h"

#include "tests/support/servers.h"
#include "tests/support/sockets.h"

#include <list>

namespace ledgerdesk {

Relay::Relay(Address target, Duration roundTrip, const QString& host)
    : m_address(std::move(target)), m_targetPort(m_address.port.toInt()), m_roundTrip(roundTrip)
{
    m_address.host = host;
    m_address.port = QString::number(freePort());
    m_listener = openSocket(host, m_address.port.toInt(), bind);
    if (m_listener < 0 || listen(m_listener, 16) != 0)
        throw std::runtime_error("The relay cannot listen");
    m_acceptor = std::jthread([this](const std::stop_token& stop) {
        std::list<std::jthread> connections;
        for (pollfd waiting{m_listener, POLLIN}; !stop.stop_requested();) {
            if (poll(&waiting, 1, 20) > 0)
                connections.emplace_back([this, stop, client = accept4(m_listener, nullptr, nullptr, SOCK_CLOEXEC)] {
                    serve(client, stop);
                });
        }
    });
}

Relay::~Relay()
{
    m_acceptor = {};
    close(m_listener);
}

void Relay::cutAt(const QByteArray& prelude, const QByteArray& statement, Cut cut, bool stayDown)
{
    const std::scoped_lock lock(m_mutex);
    m_trap = {prelude, statement, cut, stayDown};
}

std::optional<Relay::Trap> Relay::spring(const QByteArray& sent, bool& primed)
{
    const std::scoped_lock lock(m_mutex);
    primed = m_trap && (primed || sent.contains(m_trap->prelude));
    return primed && sent.contains(m_trap->statement) ? std::exchange(m_trap, {}) : std::nullopt;
}

void Relay::serve(int client, const std::stop_token& stop)
{
    ++m_connections;
    const int server = openSocket("127.0.0.1", m_targetPort, connect);
    std::array<pollfd, 2> ends{{{client, POLLIN}, {server, POLLIN}}};
    bool primed = false;
    bool clientSpokeLast = false;
    while (server >= 0 && !m_down && !stop.stop_requested() && poll(ends.data(), ends.size(), 10) >= 0 && !m_down) {
        if (ends[1].revents != 0) {
            clientSpokeLast = false;
            if (!forward(client, receive(server)))
                break;
        }
        if (ends[0].revents == 0)
            continue;
        const QByteArray sent = receive(client);
        if (const std::optional<Trap> trap = spring(sent, primed)) {
            if (trap->cut == Cut::BeforeClientHearsBack && forward(server, sent))
                receive(server);
            for (pollfd end{client, POLLIN}; trap->cut == Cut::GoSilent && !stop.stop_requested();) {
                if (poll(&end, 1, 10) > 0 && receive(client).isEmpty())
                    break;
            }
            m_down = trap->stayDown;
            break;
        }
        if (!std::exchange(clientSpokeLast, true)) { // Once for each question, however many packets it takes.
            ++m_questions;
            std::this_thread::sleep_for(m_roundTrip);
        }
        if (!forward(server, sent))
            break;
    }
    close(client);
    close(server);
}

} // namespace ledgerdesk
