#include "core/base/text.h"
#include "core/health/checks.h"
#include "core/workflow_data/read_entries.h"

namespace ledgerdesk {

Result<Findings> checkEntryTables(const WorkflowData& workflowData, const Opener& opener)
{
    static constexpr qint64 large = 1'000'000;
    WorkflowData own = workflowData;
    own.definition.integrations.n8n.reset();
    EntryQuery query{.limit = 10'000,
                     .test = [](const Entry& entry, Instant) { return entry.bytes >= large || entry.holdsSecret; }};
    query.kinds = keyValueKinds();
    Finding sizes{
        .id = "large-values",
        .message = tr("Some state entries are over a megabyte."),
        .why =
            tr("Each run reads such a value and writes all of it back, and of two runs at once, one's change is lost."),
        .fix = tr("Give each item a row of its own. A list of processed ids can be imported into a ledger.")};
    Finding secrets{.id = "clear-secrets",
                    .message = tr("Some state entries look like secrets, stored in clear."),
                    .why = tr("Whoever can read the table or a backup of it can use them."),
                    .fix =
                        tr("Keep them in n8n's credentials or a secret store, and replace any that are long-lived.")};
    for (const Entry& entry : TRY(readEntries(own, query, opener)).entries) {
        const QString name =
            entry.source + ": " +
            (entry.workflow.isEmpty() ? entry.key : entry.workflow + keySeparator.toString() + entry.key);
        if (entry.bytes >= large)
            sizes.evidence << name + ", " + formatBytes(entry.bytes);
        if (entry.holdsSecret)
            secrets.evidence << name;
    }
    Finding twice{.id = "mapped-twice",
                  .message = tr("Some ids are mapped twice."),
                  .why = tr("Usually the record was created twice in the other system, and which one gets updates is a "
                            "matter of chance."),
                  .fix = tr("Merge the records, remove the extra mapping, and add a unique index on each side.")};
    for (const EntryTable& table : workflowData.tables) {
        for (const Frequent& id :
             table.kind == EntryTableShape::Kind::Mappings ? TRY(mappedTwice(table.ledger, opener)) : QList<Frequent>())
            twice.evidence << tr("%1: %2 is in %3 rows").arg(table.ledger.title(), id.text, formatCount(id.count));
    }
    const Finding unread{.message = tr("Some tables of state could not be read."),
                         .evidence = workflowData.problems,
                         .why = tr("A problem there would go unseen."),
                         .fix = tr("Remove the cause, and check again.")};
    Findings findings{sizes, secrets, twice, unread};
    findings.removeIf([](const Finding& finding) { return finding.evidence.isEmpty(); });
    return findings;
}

} // namespace ledgerdesk
