#include "app/context.h"
#include "app/print_doubts.h"
#include "core/base/text.h"
#include "core/model/key_list.h"
#include "core/service/connection_reuse.h"
#include "core/service/counting.h"
#include "core/service/demo.h"
#include "core/service/opening.h"
#include "core/service/passwords.h"
#include "core/service/saved_ledgers.h"
#include "core/service/tunnels.h"
#include "core/service/workers.h"

#include <QFileInfo>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

template <class Attempt>
auto askingForPassword(Address& address, Attempt attempt)
{
    return withPassword(address, attempt, {}, [](const Address& server) {
        return askPassword(
            (server.engine == Engine::N8nApi ? tr("API key for %1: ") : tr("Password for %1: ")).arg(server.text()));
    });
}

/// A linked n8n that cannot be read stops no command: the rules take account of it.
void reachN8n(Definition& definition)
{
    if (!definition.integrations.n8n)
        return;
    N8nLink& link = *definition.integrations.n8n;
    if (const Result<> read = askingForPassword(link.address, [&] { return tryN8n(link); }); !read)
        tell(tr("n8n cannot be read, so claims can be released only by force. %1").arg(read.error().message));
}

Result<Exit> printTables(const Arguments& arguments, Address address)
{
    QList<Candidate> candidates = TRY(askingForPassword(address, [&] { return listTables(address); }));
    candidates.removeIf([](const Candidate& candidate) { return candidate.score == 0; });
    JsonList list;
    QList<QStringList> rows;
    for (const Candidate& candidate : candidates) {
        if (arguments.json)
            list.add(
                {{"table", candidate.name()}, {"view", candidate.table.isView}, {"mapping", candidate.description}});
        rows << QStringList{candidate.name(), candidate.description};
    }
    if (arguments.json)
        list.finish();
    else
        TextTable({tr("TABLE"), tr("LOOKS LIKE")}).print(rows);
    if (rows.isEmpty())
        tell(tr("No table looks like a ledger."));
    return Exit::Done;
}

Result<Exit> printMapping(const Context& context)
{
    // Its doubts may lie in any row.
    const Ledger& opened = context.ledger();
    const Ledger ledger = opened.mapping.isOpenToDoubt() && !opened.sawAllRows
                              ? TRY(countLedger(opened, {}, context.zone, context.stop)).ledger
                              : opened;
    print(textOf(confirmed(ledger)).trimmed());
    tellDoubts(ledger.doubts);
    return Exit::Done;
}

Result<Exit> dispatch(const Context& context, const WorkflowData& workflowData)
{
    switch (context.arguments.command) {
    case Command::Mapping: return printMapping(context);
    case Command::Summary: return printSummary(context);
    case Command::List: return printList(context);

    case Command::Export: return runExport(context);
    case Command::Report: return runReport(context);
    case Command::Check: return printHealth(context, workflowData);
    case Command::Reconcile: return runReconcile(context);
    case Command::Deliver: return runDeliver(context);
    case Command::Close:
        return carryOut(context.arguments, context.service, CloseKeys{context.arguments.repair, context.filter.keys});
    case Command::Trigger: return runTrigger(context);
    default: return runRepair(context);
    }
}

Result<Exit> runOnLedger(const Arguments& arguments, const OpenDatabase& opened, const Zone& zone, Filter filter)
{
    const Interruption interruption;
    LedgerService service(*opened.ledger, interruption.token());
    const Instant now = TRY(service.now());
    filter = TRY(
        withTypedRange(filter, arguments.since.value_or(QString()), arguments.until.value_or(QString()), zone, now));
    return dispatch({arguments, service, zone, filter, now, interruption.token()}, opened.workflowData);
}

Result<Exit> runOnDatabase(const Arguments& arguments, const OpenDatabase& opened, const Zone& zone,
                           const Filter& filter)
{
    const Interruption interruption;
    const DatabaseService database{opened, interruption.token()};
    switch (arguments.command) {
    case Command::State: return runState(arguments, database, zone, filter.keys);
    case Command::Apply: return runApply(arguments, database);
    case Command::Audit: return printAudit(arguments, database, zone, filter);
    case Command::Check: return printFindings(arguments, TRY(database.health()));
    default:
        LedgerService table(TRY(database.tableRepairedBy(arguments.repair)), database.stop);
        return carryOut(arguments, table, UndoRepair{arguments.repair, filter.keys});
    }
}

Result<OpenDatabase> open(const Arguments& arguments, const Definition& definition, const Filter& filter)
{
    using enum Command;
    if (QList{State, Audit, Undo, Apply, Check}.contains(arguments.command))
        return openDatabase(definition, {.allWords = arguments.command == Apply});
    // A whole summary meets every state word by itself.
    const bool countsAll = arguments.command == Report || (arguments.command == Summary && filter == Filter() &&
                                                           !arguments.keysFrom && !arguments.since && !arguments.until);
    return OpenDatabase{TRY(openLedger(definition, {.allWords = !countsAll}))};
}

/// What the worker shows, added to the definition. A rehearsal that cannot be held stops no command.
Result<Definition> withWorker(const QString& source, Definition definition)
{
    const QString key = definition.choices.take(workerKeyQuestion);
    const bool isLinked = source == "n8n" && !QFileInfo::exists(source);
    const QString text = isLinked ? QString() : TRY(readWorkerFile(source));
    Ledger ledger = TRY(askingForPassword(
        definition.address, [&] { return openLedger(definition, {.anyTable = !definition.table.name.isEmpty()}); }));
    if (isLinked)
        reachN8n(ledger.definition);
    Worker worker = TRY(isLinked ? linkedWorker(ledger) : workerIn(text, source, ledger.table.name));
    worker.key = key;
    const Interruption interruption;
    Result<Learned> tried = rehearseWorker(ledger, worker, interruption.token());
    if (!tried && !tried.error().endsAllWork() && tried.error().kind != Kind::Usage) {
        tell(tr("The worker was not tried, so nothing was learned from it. %1").arg(tried.error().message));
        return definition;
    }
    if (!tried)
        return fail(tried.error());
    Learned& learned = *tried;
    if (!learned)
        return fail(Kind::Unanswered, learned.error().asText());
    tell(tr("Tried on a scratch copy: %1").arg(printable(learned->mapping->rehearsal.seen.join(' '))));
    learned->given = ledger.definition.given;
    learned->contradiction = ledger.definition.contradiction;
    return *learned;
}

Result<Exit> run(const Arguments& arguments)
{
    if (arguments.command == Command::Demo) {
        TRY(writeDemo(arguments.output));
        tell(tr("Wrote a demo ledger to %1.").arg(arguments.output));
        return Exit::Done;
    }
    TRY(checkUsage(arguments));
    if (arguments.command == Command::Watch)
        return runWatch(arguments);
    if (arguments.command == Command::Metrics)
        return printMetrics(arguments);
    if (arguments.command == Command::Check && arguments.ledger.endsWith(".json", Qt::CaseInsensitive) &&
        !arguments.ledger.contains("://"))
        return printFindings(arguments, TRY(checkWorkflowFile(arguments.ledger)));
    const Zone zone = TRY(Zone::named(arguments.zone));
    Filter filter = arguments.filter;
    const QString list = arguments.keysFrom ? TRY(readKeyList(*arguments.keysFrom)) : QString();
    Definition definition = TRY(definitionFrom(arguments));
    if (!arguments.printOnly)
        TRY(openTunnels(definition, askForSsh));
    if (arguments.command == Command::Tables)
        return printTables(arguments, definition.address);

    if (arguments.command == Command::Init)
        return askingForPassword(definition.address, [&] { return runInit(arguments, definition.address); });

    if (!arguments.worker.isEmpty())
        definition = TRY(withWorker(arguments.worker, definition));
    OpenDatabase opened =
        TRY(askingForPassword(definition.address, [&] { return open(arguments, definition, filter); }));
    if (arguments.keysFrom)
        filter.keys << TRY(DatabaseService{opened}.keysIn(list));
    if (opened.ledger) {
        reachN8n(opened.ledger->definition);
        opened.workflowData.useN8nOf(opened.ledger->definition);
        for (const QString& caution : arguments.command == Command::State ? QStringList() : opened.ledger->cautions())
            tell(caution);
        if (QList{Command::List, Command::Export}.contains(arguments.command))
            std::ranges::for_each(textsOf(opened.ledger->whyUnsure(), printable), tell);
    }
    if (!opened.ledger ||
        QList{Command::State, Command::Audit, Command::Undo, Command::Apply}.contains(arguments.command))
        return runOnDatabase(arguments, opened, zone, filter);
    return runOnLedger(arguments, opened, zone, filter);
}

} // namespace

Exit complain(const Error& error)
{
    tell(error.message);
    switch (error.kind) {
    case Kind::ChooseTable:
        tell(tr("Name the table with --table; \"ledgerdesk tables LEDGER\" lists the likely ones."));
        return Exit::Error;
    case Kind::ChooseDateOrder:
        tell(tr("Say which, with --date-order day-first or --date-order month-first."));
        return Exit::Refused;
    case Kind::Usage: return Exit::Usage;
    case Kind::Refused:
    case Kind::Unanswered: return Exit::Refused;
    default: return Exit::Error;
    }
}

Exit runCommand(const Arguments& arguments)
{
    const ConnectionReuse reuse;
    const Result<Exit> status = run(arguments);
    if (!status)
        return complain(status.error());
    const Result<> flushed = flushOutput();
    return flushed ? *status : complain(flushed.error());
}

} // namespace ledgerdesk
