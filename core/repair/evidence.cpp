#include "core/repair/evidence.h"

#include "core/base/secret_shapes.h"
#include "core/base/text.h"
#include "core/connect/n8n_api.h"
#include "core/model/path.h"
#include "core/n8n/open_n8n.h"

#include <ranges>

namespace ledgerdesk {

namespace {

using Status = Execution::Status;

QString meaningOf(const Run& run, Instant now)
{
    const Execution execution = run.execution.value_or(Execution());
    if (run.signs.holder == Holder::Missing)
        return tr(
            "That proves nothing, since unsaved and pruned successes vanish too. The claim is judged by its age.");
    if (run.signs.holder == Holder::Foreign)
        return tr("That is another workflow than the claim's, so it proves nothing. The claim is judged by its age.");
    if (run.signs.holder == Holder::Succeeded && run.state == State::Pending)
        return tr("The work probably happened: mark it done.");
    if (run.signs.holder == Holder::Unclear)
        return execution.isSubWorkflow
                   ? tr("Unclear: it is a sub-workflow, whose parent may have done the work, or died before it.")
                   : tr("Unclear: a retry that succeeded may have done the work, or nothing at all.");
    if (execution.status == Status::Waiting)
        return execution.waitsUntil
                   ? tr("It goes on in %1.").arg(formatAge(std::max<Duration>(*execution.waitsUntil - now, 0s)))
                   : tr("It waits for a call.");
    if (execution.status == Status::Running)
        return tr("If n8n itself was killed, it says so until n8n starts again.");
    return execution.status == Status::Unrecorded ? tr("It may have succeeded.") : QString();
}

Evidence evidenceOnHolder(const Ledger& ledger, const Run& run, Instant now, N8nSource* details)
{
    const QString id = run.row.value(ledger.table.indexOf(ledger.executionColumn)).text;
    Evidence piece{id.isEmpty() ? tr("Execution") : tr("Execution %1").arg(elided(id, 40))};
    if (run.signs.holder == Holder::Unreadable) {
        const Result<> connected = details ? details->connect() : Result<>();
        piece.text = (tr("n8n cannot be read. ") + (connected ? QString() : connected.error().message)).trimmed();
        return piece;
    }
    const Execution execution = run.execution.value_or(Execution());
    const QString workflow = execution.workflowName.isEmpty() ? execution.workflowId : execution.workflowName;
    const QString status = execution.workflowId.isEmpty() ? labelOf(execution.status)
                                                          : tr("%1, in %2").arg(labelOf(execution.status), workflow);
    QStringList lines{id.isEmpty() ? tr("not recorded") : status};
    const LastNode last = details && execution.status != Status::Gone
                              ? details->lastNodeOf(execution.id).value_or(LastNode())
                              : LastNode();
    if (!last.name.isEmpty())
        lines << (last.error.isEmpty() ? tr("Last node: %1").arg(last.name)
                                       : tr("Last node: %1. %2").arg(last.name, elided(maskSecrets(last.error), 300)));
    const auto describe = [](const Execution::Relative& other) {
        return QString::number(other.id) + ' ' + labelOf(other.status);
    };
    if (!execution.retries.isEmpty())
        lines << tr("Retries: %1").arg(listed(textsOf(execution.retries, describe)));
    if (!execution.parents.isEmpty())
        lines << tr("Called by: %1").arg(listed(textsOf(execution.parents, describe)));
    lines << meaningOf(run, now);
    lines.removeAll(QString());
    piece.text = textsOf(lines, printable).join('\n');
    piece.suggestsEffect =
        run.signs.holder == Holder::Unclear || (run.state == State::Pending && run.signs.holder == Holder::Succeeded);
    const N8nLink& link = *ledger.definition.integrations.n8n;
    QString editor =
        link.editor.isEmpty() && link.address.engine == Engine::N8nApi ? webAddressOf(link.address) : link.editor;
    if (!editor.isEmpty() && !execution.workflowId.isEmpty()) {
        editor.chop(editor.endsWith('/') ? 1 : 0);
        piece.link = fillLink(editor + "/workflow/{w}/executions/" + QString::number(execution.id),
                              [&](const QString&) { return execution.workflowId; });
    }
    return piece;
}

/// "key", a column, or a path into the JSON that a column holds. Empty for what is missing or secret.
QString valueNamed(const Ledger& ledger, const Run& run, const QString& name)
{
    const QString value =
        valueAt(ledger, run.row, pathIn(ledger, name).value_or(Path()), Secrets::Masked).value_or(QString());
    return value.contains(secretMask()) ? QString() : value;
}

Evidence evidenceInRows(const Related& related, const QList<RowSnapshot>& rows)
{
    constexpr qsizetype mostShown = 3;
    QStringList lines{rows.isEmpty() ? tr("no row") : counted(rows.size(), tr("%1 row"), tr("%1 rows"))};
    for (const RowSnapshot& row : rows.mid(0, mostShown)) {
        QStringList values;
        for (auto cell = row.cbegin(); cell != row.cend(); ++cell) {
            if (!cell->isNull() && cell.key() != related.column)
                values << cell.key() + ' ' +
                              (namesSecret(cell.key()) ? secretMask()
                                                       : elided(maskSecrets(cell->text, cell.key()), 60));
        }
        lines << printable(elided(values.join(" · "), 400));
    }
    return {related.title(), lines.join('\n').trimmed(), {}, !rows.isEmpty()};
}

} // namespace

Result<QList<QList<Evidence>>> gatherEvidence(Reader& store, const QList<CurrentRun>& currentRuns)
{
    const Ledger& ledger = store.ledger();
    const Integrations& integrations = ledger.definition.integrations;
    QList<QList<Evidence>> evidence(currentRuns.size());
    if (!integrations.n8n && !integrations.needsWholeRows())
        return evidence;
    const auto eachRun = [&](const std::function<void(const Run&, QList<Evidence>&)>& take) {
        for (const auto& [current, own] : std::views::zip(currentRuns, evidence)) {
            if (!current.matches.isEmpty())
                take(current.matches.first(), own);
        }
    };
    if (integrations.n8n) {
        const std::unique_ptr<N8nSource> n8n = openN8n(*integrations.n8n, store.stop());
        const Instant now = TRY(store.now());
        int detailed = 0;
        eachRun([&](const Run& run, QList<Evidence>& own) {
            // Through the API, each takes a request.
            const int mostDetailed = integrations.n8n->address.engine == Engine::N8nApi ? 10 : 50;
            detailed += run.signs.holder == Holder::Unreadable && detailed > 0 ? mostDetailed : 1;
            if (run.signs.holder != Holder::Unasked)
                own << evidenceOnHolder(ledger, run, now, detailed <= mostDetailed ? n8n.get() : nullptr);
        });
    }
    for (const Related& related : integrations.related) {
        QStringList values;
        eachRun([&](const Run& run, QList<Evidence>&) {
            if (related.covers(run.workflow))
                values << valueNamed(ledger, run, related.from);
        });
        values.removeAll(QString());
        const Result<QMultiHash<QString, RowSnapshot>> rows = store.relatedTables()
                                                                  ? store.relatedTables()->lookUp(related, values)
                                                                  : fail(tr("That needs a ledger in a SQL database."));
        eachRun([&](const Run& run, QList<Evidence>& own) {
            if (!related.covers(run.workflow))
                return;
            const QString value = valueNamed(ledger, run, related.from);
            if (!rows)
                own << Evidence{related.title(), tr("cannot be read. %1").arg(printable(rows.error().message))};
            else if (value.isEmpty())
                own << Evidence{related.title(), tr("the run has nothing to look for")};
            else
                own << evidenceInRows(related, rows->values(value));
        });
    }
    for (const LinkTemplate& link : integrations.links) {
        eachRun([&](const Run& run, QList<Evidence>& own) {
            if (const QString url =
                    fillLink(link.url, [&](const QString& name) { return valueNamed(ledger, run, name); });
                !url.isEmpty())
                own << Evidence{link.name, {}, url};
        });
    }
    return evidence;
}

} // namespace ledgerdesk
