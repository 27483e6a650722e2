#include "core/base/text.h"
#include "core/health/checks.h"
#include "core/incident/follow_up.h"

namespace ledgerdesk {

Result<Findings> checkIncidents(const CheckContext& context)
{
    const Result<QList<Incident>> incidents = readOpenIncidents(context.store);
    if (!incidents && incidents.error().kind == Error::Kind::Denied) // A role that may only watch the ledger.
        return Findings{{.severity = Severity::Note,
                         .message = tr("Could not check whether released keys have run."),
                         .evidence = {incidents.error().message},
                         .why = tr("One that never runs would go unseen."),
                         .fix = tr("Let this role read the audit table.")}};
    QStringList lines;
    qint64 overdue = 0;
    for (Incident incident : TRY(incidents)) {
        incident.owed.removeIf([](const OwedKey& key) { return !key.isOverdue; });
        overdue += incident.owed.size();
        if (!incident.owed.isEmpty())
            lines << tr("Repair %1, %2 ago: %3. %4")
                         .arg(incident.repair.id, formatAge(context.summary.now - incident.at),
                              incident.owedPile().text(),
                              listed(textsOf(incident.owed, [](const OwedKey& key) { return key.key(); })));
    }
    if (overdue == 0)
        return Findings();
    return Findings{{.id = "released-not-run",
                     .severity = Severity::Error,
                     .message = counted(overdue, tr("%1 key was released, and has not been done since."),
                                        tr("%1 keys were released, and have not been done since.")),
                     .evidence = lines,
                     .why = tr("A release only frees a key. Unless it is delivered again, its work is never done, and "
                               "nothing is stuck to show it."),
                     .fix = tr("Deliver them, or close them with a reason: in the Repairs tab, or with \"ledgerdesk "
                               "deliver\" and \"ledgerdesk close\"."),
                     .size = overdue}};
}

} // namespace ledgerdesk
