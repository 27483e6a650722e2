#include "core/repair/clues.h"

#include "core/base/json_text.h"
#include "core/base/text.h"
#include "core/n8n/n8n_database.h"

#include <ranges>

namespace ledgerdesk {

namespace {

using Status = Execution::Status;

QString labelOf(Status status)
{
    return std::array{tr("queued"),    tr("running"), tr("waiting"),   tr("succeeded"),
                      tr("failed"),    tr("crashed"), tr("cancelled"), tr("ended, outcome not saved"),
                      tr("not in n8n")}
        .at(static_cast<size_t>(status));
}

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

Clue clueOnHolder(const Ledger& ledger, const Run& run, Instant now, N8nDatabase* details)
{
    const QString id = run.row.value(ledger.table.indexOf(ledger.executionColumn)).text;
    Clue clue{id.isEmpty() ? tr("Execution") : tr("Execution %1").arg(elided(id, 40))};
    if (run.signs.holder == Holder::Unreadable) {
        const Result<> connected = details ? details->connect() : Result<>();
        clue.text = (tr("n8n cannot be read. ") + (connected ? QString() : connected.error().message)).trimmed();
        return clue;
    }
    const Execution execution = run.execution.value_or(Execution());
    QStringList lines{id.isEmpty() ? tr("not recorded")
                      : execution.workflowId.isEmpty()
                          ? labelOf(execution.status)
                          : tr("%1, in %2")
                                .arg(labelOf(execution.status),
                                     execution.workflowName.isEmpty() ? execution.workflowId : execution.workflowName)};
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
    clue.text = textsOf(lines, printable).join('\n');
    clue.suggestsEffect =
        run.signs.holder == Holder::Unclear || (run.state == State::Pending && run.signs.holder == Holder::Succeeded);
    if (QString editor = ledger.definition.around.n8n->editor; !editor.isEmpty() && !execution.workflowId.isEmpty()) {
        editor.chop(editor.endsWith('/') ? 1 : 0);
        clue.link = fillLink(editor + "/workflow/{w}/executions/" + QString::number(execution.id),
                             [&](const QString&) { return execution.workflowId; });
    }
    return clue;
}

/// "key", a column, or a path into the JSON that a column holds. Empty for what is missing or secret.
QString valueNamed(const Ledger& ledger, const Run& run, const QString& name)
{
    const QStringList path = pathOf(name, ledger.table);
    if (path.isEmpty())
        return run.bareKey();
    QString value = ledger.shown(path.first(), run.row.value(ledger.table.indexOf(path.first())), Secrets::Masked);
    for (const QString& member : path.sliced(1))
        value = plainJson(jsonMember(value, member));
    return value.contains(secretMask()) || (path.size() > 1 && value == "null") ? QString() : value;
}

Clue clueOnRows(const Related& related, const QList<Image>& rows)
{
    constexpr qsizetype mostShown = 3;
    QStringList lines{rows.isEmpty() ? tr("no row") : counted(rows.size(), tr("%1 row"), tr("%1 rows"))};
    for (const Image& row : rows.mid(0, mostShown)) {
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

Result<QList<Clues>> gatherClues(Store& store, const QList<Standing>& standings)
{
    const Ledger& ledger = store.ledger();
    const Surroundings& around = ledger.definition.around;
    QList<Clues> clues(standings.size());
    if (!around.n8n && !around.needsWholeRows())
        return clues;
    const auto eachRun = [&](const std::function<void(const Run&, Clues&)>& take) {
        for (const auto& [standing, own] : std::views::zip(standings, clues)) {
            if (!standing.matches.isEmpty())
                take(standing.matches.first(), own);
        }
    };
    if (around.n8n) {
        N8nDatabase n8n(*around.n8n, store.stop());
        const Instant now = TRY(store.now());
        int detailed = 0;
        eachRun([&](const Run& run, Clues& own) {
            constexpr int mostDetailed = 50;
            detailed += run.signs.holder == Holder::Unreadable && detailed > 0 ? mostDetailed : 1;
            if (run.signs.holder != Holder::Unasked)
                own << clueOnHolder(ledger, run, now, detailed <= mostDetailed ? &n8n : nullptr);
        });
    }
    for (const Related& related : around.related) {
        QStringList values;
        eachRun([&](const Run& run, Clues&) { values << valueNamed(ledger, run, related.from); });
        values.removeAll(QString());
        const Result<QMultiHash<QString, Image>> rows = store.lookUp(related, values);
        eachRun([&](const Run& run, Clues& own) {
            const QString value = valueNamed(ledger, run, related.from);
            own << (!rows ? Clue{related.title(), tr("cannot be read. %1").arg(printable(rows.error().message))}
                    : value.isEmpty() ? Clue{related.title(), tr("the run has nothing to look for")}
                                      : clueOnRows(related, rows->values(value)));
        });
    }
    for (const LinkTemplate& link : around.links) {
        eachRun([&](const Run& run, Clues& own) {
            if (const QString url =
                    fillLink(link.url, [&](const QString& name) { return valueNamed(ledger, run, name); });
                !url.isEmpty())
                own << Clue{link.name, {}, url};
        });
    }
    return clues;
}

QString holderLabel(const Run& run)
{
    const Execution execution = run.execution.value_or(Execution());
    switch (run.signs.holder) {
    case Holder::Unasked: return {};
    case Holder::Unreadable: return tr("n8n unreadable");
    case Holder::Foreign: return tr("other workflow's");
    case Holder::Unclear: return tr("unclear");
    case Holder::Alive:
        if (isAlive(execution.status))
            return labelOf(execution.status);
        return std::ranges::any_of(execution.retries, isAlive, &Execution::Relative::status) ? tr("being retried")
                                                                                             : tr("parent at work");
    default: return execution.status == Status::Unrecorded ? tr("ended") : labelOf(execution.status);
    }
}

} // namespace ledgerdesk
