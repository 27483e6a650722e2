#include "core/service/workers.h"

#include "core/base/text.h"
#include "core/base/whole_file.h"
#include "core/health/checks.h"
#include "core/n8n/open_n8n.h"
#include "core/n8n/workflow_worker.h"
#include "core/service/stores.h"
#include "core/worker/rehearse.h"

#include <QRegularExpression>

namespace ledgerdesk {

namespace {

constexpr qint64 longestFile = 50'000'000;
constexpr qsizetype longestSql = 200'000;

Result<Worker> checked(const Worker& worker, const QString& origin, const TableName& table)
{
    if (worker.steps.isEmpty())
        return fail((tr("%1 has no node that plainly writes to %2. What a stored function or code does is not seen. ")
                         .arg(origin, table.name) +
                     worker.unread.join(' '))
                        .trimmed());
    if (worker.sql().size() > longestSql)
        return fail(tr("%1 has more SQL than a worker would: the limit is %2 characters.")
                        .arg(origin, formatCount(longestSql)));
    return worker;
}

} // namespace

Result<QString> readWorkerFile(const QString& path)
{
    return readTextFile(path, longestFile);
}

Result<Worker> workerIn(const QString& text, const QString& origin, const TableName& table)
{
    static const QRegularExpression json(R"(\A\s*[{\[])");
    if (text.trimmed().isEmpty())
        return fail(tr("%1 has no statements.").arg(origin));
    return checked(text.contains(json) ? workerOf(TRY(parseWorkflows(text, origin)), table.name) : workerInSql(text),
                   origin, table);
}

Result<Worker> linkedWorker(const Ledger& ledger, const std::stop_token& stop)
{
    if (!ledger.definition.integrations.n8n)
        return fail(Error::Kind::Usage, tr("No n8n is linked to this ledger."));
    const QList<N8nWorkflow> workflows = TRY(openN8n(*ledger.definition.integrations.n8n, stop)->workflows());
    return checked(workerOf(workflows, ledger.table.name.name), tr("The linked n8n"), ledger.table.name);
}

Result<Learned> rehearseWorker(const Ledger& ledger, const Worker& worker, const std::stop_token& stop)
{
    return rehearse(*makeStore(ledger, stop), worker);
}

Result<Health> checkWorkflowFile(const QString& path)
{
    const QList<N8nWorkflow> workflows = TRY(parseWorkflows(TRY(readWorkerFile(path)), path));
    return Health{checkWorkflows(workflows),
                  counted(workflows.size(), tr("%1 workflow was checked"), tr("%1 workflows were checked"))};
}

} // namespace ledgerdesk
