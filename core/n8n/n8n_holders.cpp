#include "core/n8n/n8n_holders.h"

#include "core/n8n/open_n8n.h"

#include <ranges>

namespace ledgerdesk {

namespace {

using Status = Execution::Status;

Holder holderOf(const Execution& execution, const QString& workflowId)
{
    const QList<Execution::Relative> relatives = execution.retries + execution.parents;
    if (isAlive(execution.status) || std::ranges::any_of(relatives, isAlive, &Execution::Relative::status))
        return Holder::Alive;
    // A sub-workflow may only have claimed, for a parent that then did the work or died before it.
    if (std::ranges::contains(relatives, Status::Succeeded, &Execution::Relative::status) ||
        (execution.isSubWorkflow && (execution.status == Status::Succeeded || execution.status == Status::Unrecorded)))
        return Holder::Unclear;
    if (execution.status == Status::Gone)
        return Holder::Missing;
    // Ids start at 1 in every instance. A ledger that keeps the workflow's name in place of its id keeps its guard.
    if (!workflowId.isEmpty() && workflowId != execution.workflowId && workflowId != execution.workflowName)
        return Holder::Foreign;
    return execution.status == Status::Succeeded ? Holder::Succeeded : Holder::Ended;
}

} // namespace

N8nHolders::N8nHolders(const Ledger& ledger)
{
    if (const std::optional<N8nLink>& link = ledger.definition.integrations.n8n)
        m_n8n = openN8n(*link);
}

QHash<qint64, Execution> N8nHolders::ask(const QList<qint64>& ids, Freshness freshness, const std::stop_token& stop)
{
    if (m_sinceFailure.isValid() && !m_sinceFailure.hasExpired(freshness == Freshness::Now ? 2'000 : 15'000))
        return {};
    m_n8n->setStop(stop);
    Result<QHash<qint64, Execution>> read = m_n8n->connect().and_then([&] { return m_n8n->executions(ids); });
    read || stop.stop_requested() ? m_sinceFailure.invalidate() : m_sinceFailure.start();
    if (!read)
        return {};
    for (const qint64 id : ids)
        read->insert(id, read->value(id));
    return *std::move(read);
}

void N8nHolders::lookUp(Runs& runs, Freshness freshness, const std::stop_token& stop)
{
    auto held = runs | std::views::filter(
                           [](const Run& run) { return run.state == State::Pending || run.state == State::Failed; });
    if (!m_n8n || held.empty())
        return;
    const auto ids =
        held | std::views::transform([](const Run& run) { return run.heldBy.execution; }) | std::ranges::to<QList>();
    const QHash<qint64, Execution> executions =
        freshness == Freshness::Remembered ? m_remembered : ask(ids, freshness, stop);
    if (freshness == Freshness::Now)
        m_remembered = executions;
    for (Run& run : held) {
        const auto execution = executions.constFind(run.heldBy.execution);
        run.signs.holder =
            execution == executions.cend() ? Holder::Unreadable : holderOf(*execution, run.heldBy.workflowId);
        if (execution != executions.cend() && execution->id > 0)
            run.execution = *execution;
    }
}

} // namespace ledgerdesk
