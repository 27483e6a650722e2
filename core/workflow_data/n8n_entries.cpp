#include "core/workflow_data/n8n_entries.h"

#include "core/base/json_text.h"
#include "core/base/text.h"
#include "core/n8n/open_n8n.h"
#include "core/workflow_data/interpret.h"

namespace ledgerdesk {

Entries staticDataOf(const QList<N8nWorkflow>& workflows, const Integrations& integrations, Instant now)
{
    Entries entries;
    for (const N8nWorkflow& workflow : workflows) {
        for (const JsonPart& scope : jsonParts(workflow.staticData)) {
            // A node's data goes by its name, so renaming the node leaves it behind.
            const QString node = scope.name.startsWith("node:") ? scope.name.section(':', 1) : QString();
            const bool orphaned = !node.isEmpty() && !workflow.nodeNames.contains(node);
            const QString members = scope.in(workflow.staticData);
            for (const JsonPart& member : jsonParts(members)) {
                Entry entry{.source = node.isEmpty() ? tr("Static data, global") : tr("Static data of %1").arg(node),
                            .workflow = workflow.name,
                            .workflowId = workflow.id,
                            .key = member.name,
                            .value = member.in(members)};
                interpret(entry, integrations, now);
                if (orphaned)
                    entry.remark = tr("orphaned: its node is gone; %1").arg(entry.remark);
                entry.alarming |= orphaned;
                entries << entry;
            }
        }
    }
    return entries;
}

Entries entriesOf(const QList<DedupeHistory>& histories, const QList<N8nWorkflow>& workflows)
{
    Entries entries;
    for (const DedupeHistory& history : histories) {
        const auto workflow = std::ranges::find(workflows, history.workflowId, &N8nWorkflow::id);
        if (workflow == workflows.end())
            continue;
        QList<WorkflowNode> users = workflow->nodes;
        users.removeIf([&](const WorkflowNode& node) {
            return history.nodeId.isEmpty()
                       ? node.type != "removeDuplicates" || node.parameters["options"]["scope"] != "workflow"
                       : node.id != history.nodeId;
        });
        const QString user = users.isEmpty() ? history.nodeId : users.first().name;
        Entry entry{.kind = EntryKind::DedupeHistory,
                    .source = tr("Remove Duplicates"),
                    .workflow = workflow->name,
                    .workflowId = workflow->id,
                    .key = history.nodeId.isEmpty() ? tr("(whole workflow)") : user,
                    .value = history.value,
                    .bytes = history.value.toUtf8().size(),
                    .written = history.updated};
        const QString mode = plainJson(jsonMember(history.value, "mode"));
        const QString data = jsonMember(history.value, "data");
        if (mode == "entries") {
            constexpr qint64 usualSize = 10'000;
            qint64 size = users.isEmpty() ? usualSize : std::numeric_limits<qint64>::max();
            for (const WorkflowNode& node : std::as_const(users))
                size = std::min(size, node.parameters["options"]["historySize"].toInteger(usualSize));
            const qint64 held = jsonParts(data).size();
            entry.remark = (held >= size ? tr("full: %1 of %2 values") : tr("value is new: %1 of %2 values"))
                               .arg(formatCount(held), formatCount(size));
            entry.alarming = !users.isEmpty() && held * 10 >= size * 8;
        } else {
            entry.remark = (mode == "latestDate" ? tr("date is later: at %1") : tr("value is higher: at %1"))
                               .arg(elided(plainJson(data), 60));
        }
        entries << entry;
    }
    return entries;
}

Result<Entries> readN8nEntries(const Integrations& integrations, Instant now, const std::stop_token& stop)
{
    const std::unique_ptr<N8nSource> n8n = openN8n(*integrations.n8n, stop);
    const QList<N8nWorkflow> workflows = TRY(n8n->workflows());
    Entries entries = entriesOf(TRY(n8n->histories()), workflows);
    entries = staticDataOf(workflows, integrations, now) + entries;
    for (const DataTable& table : TRY(n8n->dataTables()))
        entries << Entry{.kind = EntryKind::DataTable,
                         .source = tr("Data Tables"),
                         .key = table.name,
                         .written = table.updated,
                         .remark = tr("opens as a ledger"),
                         .dataTable = table.rows};
    return entries;
}

} // namespace ledgerdesk
