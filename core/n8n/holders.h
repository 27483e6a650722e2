#pragma once

#include "core/ledger/ledger.h"

#include <QElapsedTimer>

#include <memory>
#include <stop_token>

namespace ledgerdesk {

class N8nDatabase;

/// Asks a ledger's n8n about the holders of its claims. Does nothing if none is linked.
class Holders {
public:
    enum class Freshness {
        Recent, ///< For showing: after a failure, n8n is left alone for a while.
        Now,    ///< For judging.
    };

    explicit Holders(const Ledger& ledger);
    ~Holders();

    bool areLinked() const { return m_n8n != nullptr; }
    /// So that the next look does not have to, and does not wait for a server that is down.
    void connect();
    /// Sets the holder and the execution of each pending or failed run.
    void lookUp(Runs& runs, Freshness freshness, const std::stop_token& stop);

private:
    std::unique_ptr<N8nDatabase> m_n8n;
    qsizetype m_executionColumn;
    qsizetype m_workflowColumn;
    QElapsedTimer m_sinceFailure;
};

} // namespace ledgerdesk
