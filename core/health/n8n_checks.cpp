#include "core/base/text.h"
#include "core/health/checks.h"
#include "core/model/vocabulary.h"
#include "core/n8n/open_n8n.h"
#include "core/workflow_data/n8n_entries.h"

#include <QJsonDocument>
#include <QSet>

namespace ledgerdesk {

namespace {

QString placeOf(const N8nWorkflow& workflow, const WorkflowNode& node)
{
    return tr("%1, node “%2”").arg(workflow.name, node.name);
}

QStringList findUnguardedClaims(const N8nWorkflow& workflow, const QString& ledger, bool isVersion2)
{
    static const QRegularExpression mayLose(
        R"(\bINSERT\s+(?:IGNORE\s+INTO\s+([^\s(]+)|INTO\s+([^\s(]+)(?=.*\bON\s+CONFLICT\b[^;]*\bDO\s+NOTHING\b))\s*(\([^)]*)?)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression selectsWinners(
        R"(\A\s*WITH\s+(\w+)\s+AS\b.*\)\s*SELECT\s+[^()]*\bFROM\s+\1\s*;?\s*\z)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption);
    QStringList lines;
    for (const WorkflowNode& node : workflow.nodes) {
        const QString query = node.parameters["query"].toString();
        const QRegularExpressionMatch insert = mayLose.match(query);
        const bool skipsConflicts = node.parameters["options"]["skipOnConflict"].toBool();
        const QString table =
            (skipsConflicts ? node.parameters["table"]["value"].toString() : insert.captured(1) + insert.captured(2))
                .section('.', -1)
                .remove('"')
                .remove('`');
        // An insert into a log or a target table may lose as it likes.
        const bool claims = table.compare(ledger, Qt::CaseInsensitive) == 0 || suggests(table, Sense::LedgerTable) ||
                            suggests(table, Sense::LockTable) || suggests(insert.captured(3), Sense::DedupKey);
        if (!runsSql(node) || table.isEmpty() || !claims || !goesOnUndecided(workflow, node.name))
            continue;
        if (!selectsWinners.match(query).hasMatch())
            lines << placeOf(workflow, node);
        else if (!isVersion2)
            lines << tr("%1 (it stops duplicates on n8n 2.x, but not on 1.x)").arg(placeOf(workflow, node));
    }
    return lines;
}

QStringList findCommaParameters(const N8nWorkflow& workflow)
{
    static const QRegularExpression oneArray(R"(\A=?\s*\{\{\s*\[(?:(?!\}\}\s*,?\s*\{\{).)*\]\s*\}\}\s*\z)",
                                             QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression makesArray(R"(\A=?\s*\{\{(?:(?!\{\{).)*\breturn\s*\[(?:(?!\{\{).)*\}\}\s*\z)",
                                               QRegularExpression::DotMatchesEverythingOption);
    QStringList lines;
    for (const WorkflowNode& node : workflow.nodes) {
        const QString parameters = node.parameters["options"]["queryReplacement"].toString();
        // Before version 2.5, the Postgres node split its parameters before filling them in.
        if (runsSql(node) && (node.type != "postgres" || node.version >= 2.5) && parameters.contains("{{") &&
            !parameters.contains(oneArray) && !parameters.contains(makesArray))
            lines << placeOf(workflow, node) + ": " + maskSecrets(parameters.mid(parameters.startsWith('=') ? 1 : 0));
    }
    return lines;
}

QStringList findDataTableLocks(const N8nWorkflow& workflow)
{
    const auto does = [](const WorkflowNode& node, const QStringList& operations) {
        return node.type == "dataTable" && operations.contains(node.parameters["operation"].toString("insert"));
    };
    QStringList lines;
    for (const WorkflowNode& look : workflow.nodes) {
        const auto writes = [&](const WorkflowNode& node) {
            return does(node, {"insert", "upsert"}) &&
                   node.parameters["dataTableId"]["value"] == look.parameters["dataTableId"]["value"];
        };
        const bool tests = does(look, {"rowNotExists", "rowExists"}) ||
                           (does(look, {"get"}) && workflow.next && !workflow.next->values(look.name).isEmpty() &&
                            !goesOnUndecided(workflow, look.name));
        if (const auto write = std::ranges::find_if(workflow.nodes, writes); tests && write != workflow.nodes.end())
            lines << tr("%1 looks, and “%2” inserts").arg(placeOf(workflow, look), write->name);
    }
    return lines;
}

Findings findingsIn(const QList<N8nWorkflow>& workflows, const QList<DedupeHistory>& histories,
                    const Definition& definition, bool isVersion2)
{
    Finding seen{.id = "seen-list",
                 .message = tr("Static data is used as a growing list of seen ids."),
                 .why = tr("Executions that overlap each read the old list, and the last one to end overwrites it. "
                           "Fifty deliveries of one key at once can do the work fifty times."),
                 .fix = tr("Claim each key in a ledger instead. \"ledgerdesk init\" creates one, and the State tab "
                           "imports the list.")};
    Finding unguarded{.id = "unguarded-claim",
                      .severity = Severity::Error,
                      .message = tr("A claim that may lose is not followed by an If."),
                      .why = tr("When the insert loses, the node still puts out one item, {\"success\": true}, so "
                                "every duplicate goes on to do the work."),
                      .fix = tr("Have the claim answer with a flag, as the SQL of \"ledgerdesk init\" does, and follow "
                                "it with an If on that flag.")};
    Finding commas{.id = "comma-parameters",
                   .message = tr("Query parameters are not given as an array."),
                   .why = tr("A value with a comma in it is split, an empty one is dropped and padding is trimmed, so "
                             "the wrong key can be claimed without any error."),
                   .fix = tr("Give them as one array: {{ [$json.key, $execution.id] }}.")};
    Finding locks{.id = "data-table-lock",
                  .severity = Severity::Error,
                  .message = tr("A Data Table is used as a lock."),
                  .why = tr("It has no unique key, so deliveries that arrive together all find no row. Fifty at once "
                            "can do the work fifty times."),
                  .fix = tr("Claim each key in a SQL table with a unique key. \"ledgerdesk init\" creates one.")};
    Finding full{.id = "history-full",
                 .message = tr("A Remove Duplicates history is full, or about to be."),
                 .why = tr("Old values are not rolled off. Once it is full, the node fails on every call, even for a "
                           "value that it knows."),
                 .fix = tr("Raise the node's history size, or move to a ledger. Clearing the history lets every old "
                           "value through again.")};
    for (const N8nWorkflow& workflow : workflows) {
        unguarded.evidence << findUnguardedClaims(workflow, definition.table.name, isVersion2);
        commas.evidence << findCommaParameters(workflow);
        locks.evidence << findDataTableLocks(workflow);
    }
    for (const Entry& entry : staticDataOf(workflows, definition.integrations, localNow())) {
        // Trigger nodes keep short lists of their own, which they trim.
        const auto workflow = std::ranges::find(workflows, entry.workflowId, &N8nWorkflow::id);
        const auto writesIt = [&](const WorkflowNode& node) {
            return QJsonDocument(node.parameters).toJson().contains(entry.key.toUtf8());
        };
        if (entry.kind == EntryKind::IdList && std::ranges::any_of(workflow->nodes, writesIt))
            seen.evidence
                << QString("%1: %2, %3, %4").arg(entry.workflow, entry.key, entry.remark, formatBytes(entry.bytes));
    }
    for (const Entry& entry : entriesOf(histories, workflows)) {
        if (entry.alarming)
            full.evidence << tr("%1, node “%2”: %3").arg(entry.workflow, entry.key, entry.remark);
    }
    Findings findings{unguarded, locks, seen, commas, full};
    findings.removeIf([](const Finding& finding) { return finding.evidence.isEmpty(); });
    return findings;
}

Result<Findings> checkN8n(const Definition& definition, const Opener& opener)
{
    const std::unique_ptr<N8nSource> n8n = openN8n(*definition.integrations.n8n, opener.stop);
    const QList<N8nWorkflow> workflows = TRY(n8n->workflows());
    const bool isVersion2 = TRY(n8n->isVersion2());
    return findingsIn(workflows, TRY(n8n->histories()), definition, isVersion2);
}

} // namespace

Findings checkWorkflows(const QList<N8nWorkflow>& workflows)
{
    return findingsIn(workflows, {}, {}, true);
}

Result<Findings> checkWorkflows(const WorkflowData& workflowData, const Opener& opener)
{
    Result<Findings> findings =
        workflowData.definition.integrations.n8n ? checkN8n(workflowData.definition, opener) : Findings();
    if (findings || findings.error().kind == Error::Kind::Cancelled)
        return findings;
    return Findings{{.id = "n8n-unreadable",
                     .message = tr("The linked n8n cannot be read."),
                     .evidence = {findings.error().message},
                     .why = tr("A claim whose holder is only waiting counts as stuck, and every release needs force."),
                     .fix = tr("Mend the link's address or the role's rights, or take the link away.")}};
}

} // namespace ledgerdesk
