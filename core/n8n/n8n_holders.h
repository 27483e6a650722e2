#pragma once

#include "core/n8n/n8n_source.h"
#include "core/store/reader.h"

#include <QElapsedTimer>
#include <QHash>

#include <memory>
#include <stop_token>

namespace ledgerdesk {

/// Does nothing if no n8n is linked.
class N8nHolders : public Holders {
public:
    explicit N8nHolders(const Ledger& ledger);

    bool areLinked() const override { return m_n8n != nullptr; }
    void forget() override { m_remembered.clear(); }
    void lookUp(Runs& runs, Freshness freshness, const std::stop_token& stop) override;

private:
    /// One for each id, or none at all if n8n cannot be read.
    QHash<qint64, Execution> ask(const QList<qint64>& ids, Freshness freshness, const std::stop_token& stop);
    std::unique_ptr<N8nSource> m_n8n;
    QHash<qint64, Execution> m_remembered; ///< The last answer that was for judging.
    QElapsedTimer m_sinceFailure;
};

} // namespace ledgerdesk
