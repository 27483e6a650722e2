#pragma once

#include "core/connect/n8n_api.h"
#include "core/n8n/n8n_source.h"

#include <QDeadlineTimer>
#include <QMap>

namespace ledgerdesk {

/// n8n's executions from some id up, as its API lists them. A look that soon follows another reads only what can have
/// changed.
class ExecutionList {
public:
    /// Brings it up to date for these ids, and for all later executions.
    Result<> refresh(N8nApi& api, const QList<qint64>& ids);

    const QMap<qint64, ExecutionRecord>& records() const { return m_records; }

    /// Up to this many are asked for one by one, and more than that by the page.
    static constexpr qsizetype few = 10;

private:
    Result<> read(N8nApi& api, const QList<qint64>& ids);
    /// Returns their ids.
    Result<QSet<qint64>> readAlive(N8nApi& api);
    Result<> readOne(N8nApi& api, qint64 id);

    QMap<qint64, ExecutionRecord> m_records;
    // Every execution between these two has been seen, whether or not it had ended.
    qint64 m_lowest = std::numeric_limits<qint64>::max();
    qint64 m_highest = 0;
    QDeadlineTimer m_trusted{0};
};

} // namespace ledgerdesk
