#pragma once

#include "core/ledger/ledger.h"

#include <QElapsedTimer>
#include <QHash>

#include <memory>
#include <stop_token>

namespace ledgerdesk {

class N8nDatabase;

/// Asks a ledger's n8n about the holders of its claims. Does nothing if none is linked.
class Holders {
public:
    enum class Freshness {
        Recent,     ///< For showing: after a failure, n8n is left alone for a while.
        Now,        ///< For judging.
        Remembered, ///< While rows are held: what was said since forget(). n8n is not asked, so no worker waits for it.
    };

    explicit Holders(const Ledger& ledger);
    ~Holders();

    bool areLinked() const { return m_n8n != nullptr; }
    void forget() { m_remembered.clear(); }
    /// Sets the holder and the execution of each pending or failed run.
    void lookUp(Runs& runs, Freshness freshness, const std::stop_token& stop);

private:
    /// One for each id, or none at all if n8n cannot be read.
    QHash<qint64, Execution> ask(const QList<qint64>& ids, Freshness freshness, const std::stop_token& stop);
    std::unique_ptr<N8nDatabase> m_n8n;
    QHash<qint64, Execution> m_remembered; ///< The last answer that was for judging.
    QElapsedTimer m_sinceFailure;
};

} // namespace ledgerdesk
