#include "app/context.h"
#include "core/base/text.h"
#include "core/health/health.h"
#include "core/summary/count_ledger.h"

#include <QJsonArray>

namespace ledgerdesk {

namespace {

void printFinding(const Finding& finding)
{
    print(QString("%1 %2: %3")
              .arg(labelOf(finding.severity).toUpper(), nameOf(finding.problem), printable(finding.message)));
    for (const QString& line : finding.shownEvidence(20))
        print("  - " + line);
    print(tr("  Why: %1\n  Fix: %2").arg(printable(finding.why), printable(finding.fix)));
    for (const QString& line : finding.sql.split('\n', Qt::SkipEmptyParts))
        print("       " + line);
    print({});
}

} // namespace

Result<Exit> printHealth(const Context& context, const Memory& memory)
{
    const Counted whole = TRY(countLedger(context.ledger(), {}, context.zone, context.stop));
    const std::unique_ptr<Store> store = makeStore(whole.ledger, context.stop);
    const Result<Health> checked = checkHealth(*store, whole.summary, context.zone, memory, [](const Health& health) {
        showProgress(tr("Checking %1").arg(health.checking));
    });
    showProgress({});
    return printFindings(context.arguments, TRY(checked));
}

Exit printFindings(const Arguments& arguments, const Health& health)
{
    JsonList list;
    for (const Finding& finding : health.findings) {
        if (!arguments.json)
            printFinding(finding);
        else
            list.add({{"id", nameOf(finding.problem)},
                      {"severity", nameOf(finding.severity)},
                      {"message", finding.message},
                      {"evidence", QJsonArray::fromStringList(finding.evidence)},
                      {"why", finding.why},
                      {"fix", finding.sql.isEmpty() ? finding.fix : finding.fix + '\n' + finding.sql},
                      {"sql", finding.sql.isEmpty() ? QJsonValue() : finding.sql}});
    }
    if (arguments.json)
        list.finish();
    tell(QString("%1. %2.").arg(verdictOn(health.findings), health.size));
    return needsAttention(health.findings) ? Exit::Refused : Exit::Done;
}

} // namespace ledgerdesk
