#include "app/arguments.h"
#include "app/context.h"
#include "app/terminal.h"
#include "core/base/names.h"
#include "core/base/text.h"

#include <QJsonArray>

namespace ledgerdesk {

Result<Exit> runInit(const Arguments& arguments, const Address& address)
{
    Setup setup{address};
    if (!arguments.table.isEmpty())
        setup.ledgerName = arguments.table;
    setup.tables << arguments.with;
    const QList<WorkerSql> parts = TRY(workerSqlFor(setup));
    if (!arguments.output.isEmpty())
        TRY(checkN8nWorkflowsFit(setup));
    const QStringList created = arguments.printOnly ? QStringList() : TRY(initialise(setup)).created;

    QJsonObject statements;
    for (const WorkerSql& part : parts) {
        statements[part.createsTable() ? "create-" + nameOf(part.table) : part.name] = part.sql;
        if (!arguments.json && (arguments.printOnly || !part.createsTable()))
            print(part.withComments() + '\n');
    }
    if (arguments.json)
        printJson({{"table", setup.ledgerName}, {"created", QJsonArray::fromStringList(created)}, {"sql", statements}});
    if (!arguments.printOnly)
        tell(created.isEmpty() ? tr("The tables are there already. Nothing was changed.")
                               : tr("Created %1.").arg(listed(created)));
    if (!arguments.output.isEmpty())
        tell(tr("Wrote %1.").arg(listed(TRY(saveN8nWorkflows(setup, arguments.output)))));
    return Exit::Done;
}

} // namespace ledgerdesk
