#include "core/n8n/holders.h"

#include "core/n8n/n8n_database.h"

namespace ledgerdesk {

namespace {

/// Zero unless it is a number that n8n could have given out. A Data Table's numbers end in ".0".
qint64 executionIdIn(const Cell& cell)
{
    const QStringView text = QStringView(cell.text).trimmed();
    return std::max<qint64>((text.endsWith(u".0") ? text.chopped(2) : text).toLongLong(), 0);
}

Holder holderOf(const Execution& execution, const QString& workflowId)
{
    if (isAlive(execution.status) || std::ranges::any_of(execution.retries, isAlive, &Execution::Retry::status))
        return Holder::Alive;
    if (execution.status == Execution::Status::Gone)
        return Holder::Missing;
    // Ids start at 1 in every instance. A ledger that keeps the workflow's name in place of its id keeps its guard.
    if (!workflowId.isEmpty() && workflowId != execution.workflowId && workflowId != execution.workflowName)
        return Holder::Foreign;
    return execution.status == Execution::Status::Succeeded ? Holder::Succeeded : Holder::Ended;
}

} // namespace

Holders::Holders(const Ledger& ledger)
    : m_executionColumn(ledger.table.indexOf(ledger.executionColumn)),
      m_workflowColumn(ledger.table.indexOf(ledger.workflowIdColumn))
{
    if (const std::optional<N8nLink>& link = ledger.definition.around.n8n)
        m_n8n = std::make_unique<N8nDatabase>(*link);
}

Holders::~Holders() = default;

void Holders::connect()
{
    if (!m_n8n || (m_sinceFailure.isValid() && !m_sinceFailure.hasExpired(2000)))
        return;
    m_n8n->setStop({});
    m_n8n->connect() ? m_sinceFailure.invalidate() : m_sinceFailure.start();
}

void Holders::lookUp(Runs& runs, Freshness freshness, const std::stop_token& stop)
{
    const auto isHeld = [](const Run& run) { return run.state == State::Pending || run.state == State::Failed; };
    if (!m_n8n || std::ranges::none_of(runs, isHeld))
        return;
    QList<qint64> ids;
    for (const Run& run : std::as_const(runs)) {
        if (const qint64 id = isHeld(run) ? executionIdIn(run.row.value(m_executionColumn)) : 0; id > 0)
            ids << id;
    }
    std::optional<QHash<qint64, Execution>> executions;
    if (!m_sinceFailure.isValid() || m_sinceFailure.hasExpired(freshness == Freshness::Now ? 2'000 : 15'000)) {
        m_n8n->setStop(stop);
        if (Result<QHash<qint64, Execution>> read = m_n8n->connect().and_then([&] { return m_n8n->executions(ids); }))
            executions = *std::move(read);
        executions || stop.stop_requested() ? m_sinceFailure.invalidate() : m_sinceFailure.start();
    }
    for (Run& run : runs) {
        if (!isHeld(run))
            continue;
        if (!executions) {
            run.signs.holder = Holder::Unreadable;
            continue;
        }
        const Execution execution = executions->value(executionIdIn(run.row.value(m_executionColumn)));
        run.signs.holder = holderOf(execution, run.row.value(m_workflowColumn).text.trimmed());
        if (execution.id > 0)
            run.execution = execution;
    }
}

} // namespace ledgerdesk
