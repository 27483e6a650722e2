#include "app/context.h"
#include "core/base/text.h"
#include "core/config/ledger_file.h"
#include "core/config/passwords.h"
#include "core/demo/demo.h"
#include "core/discover/open.h"
#include "core/ledger/key_list.h"
#include "core/repair/undo.h"

#include <QEventLoop>

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

/// Tries with what the address and the environment give, then with the keychain's password, then with one that is
/// typed.
template <class Attempt>
auto withPassword(Address& address, Attempt attempt)
{
    auto result = attempt();
    const auto wantsPassword = [&] { return !result && result.error().kind == Kind::Password; };
    if (!wantsPassword() || !address.password.isEmpty())
        return result;
    QEventLoop loop;
    recallPassword(address, &loop, [&](const QString& password) {
        address.password = password;
        loop.quit();
    });
    loop.exec();
    if (!address.password.isEmpty())
        result = attempt();
    if (const auto typed = wantsPassword() ? askPassword(tr("Password for %1: ").arg(address.text())) : std::nullopt) {
        address.password = *typed;
        result = attempt();
    }
    return result;
}

/// A linked n8n that cannot be read stops no command: the rules take account of it.
void reachN8n(Definition& definition)
{
    if (!definition.around.n8n)
        return;
    N8nLink& link = *definition.around.n8n;
    if (const Result<> read = withPassword(link.address, [&] { return tryN8n(link); }); !read)
        tell(tr("n8n cannot be read, so claims can be released only by force. %1").arg(read.error().message));
}

Result<Exit> printTables(const Arguments& arguments, Address address)
{
    QList<Candidate> candidates = TRY(withPassword(address, [&] { return listTables(address); }));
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

Result<Exit> dispatch(const Context& context, const Memory& memory)
{
    switch (context.arguments.command) {
    case Command::Mapping: print(ledgerFileText(confirmed(context.ledger())).trimmed()); return Exit::Done;
    case Command::Summary: return printSummary(context);
    case Command::List: return printList(context);

    case Command::Export: return runExport(context);
    case Command::Report: return runReport(context);
    case Command::Check: return printHealth(context, memory);
    case Command::Trigger: return runTrigger(context);
    default: return runRepair(context);
    }
}

Result<Exit> runOnLedger(const Arguments& arguments, const LedgerAndMemory& opened, const Zone& zone, Filter filter)
{
    const Interruption interruption;
    const std::unique_ptr<Store> store = makeStore(*opened.ledger, interruption.token());
    const Instant now = TRY(store->now());
    filter = TRY(
        withTypedRange(filter, arguments.since.value_or(QString()), arguments.until.value_or(QString()), zone, now));
    return dispatch({arguments, *store, zone, filter, now, interruption.token()}, opened.memory);
}

Result<Exit> runOnMemory(const Arguments& arguments, const LedgerAndMemory& opened, const Zone& zone,
                         const Filter& filter)
{
    const Interruption interruption;
    const std::stop_token stop = interruption.token();
    switch (arguments.command) {
    case Command::State: return runState(arguments, opened, zone, filter.keys, stop);
    case Command::Audit: return printAudit(arguments, opened, zone, filter, stop);
    case Command::Check: return printFindings(arguments, TRY(checkHealth(opened.memory, stop)));
    default:
        const std::unique_ptr<Store> store = makeStore(TRY(opened.tableOfRepair(arguments.repair, stop)), stop);
        return carryOut(arguments, *store, planUndo(*store, arguments.repair, filter.keys));
    }
}

Result<LedgerAndMemory> open(const Arguments& arguments, const Definition& definition, const Filter& filter)
{
    using enum Command;
    if (QList{State, Audit, Undo, Check}.contains(arguments.command))
        return openWithMemory(definition, {});
    // A whole summary meets every state word by itself.
    const bool countsAll = arguments.command == Report || (arguments.command == Summary && filter == Filter() &&
                                                           !arguments.keysFrom && !arguments.since && !arguments.until);
    return LedgerAndMemory{TRY(openLedger(definition, {.allWords = !countsAll}))};
}

Result<Exit> run(const Arguments& arguments)
{
    if (arguments.command == Command::Demo) {
        TRY(writeDemo(arguments.output));
        tell(tr("Wrote a demo ledger to %1.").arg(arguments.output));
        return Exit::Done;
    }
    TRY(checkUsage(arguments));
    const Zone zone = TRY(Zone::named(arguments.zone));
    Filter filter = arguments.filter;
    const QString list = arguments.keysFrom ? TRY(readKeyList(*arguments.keysFrom)) : QString();
    Definition definition = TRY(definitionFrom(arguments));
    if (arguments.command == Command::Tables)
        return printTables(arguments, definition.address);

    if (arguments.command == Command::Init)
        return withPassword(definition.address, [&] { return runInit(arguments, definition.address); });

    LedgerAndMemory opened = TRY(withPassword(definition.address, [&] { return open(arguments, definition, filter); }));
    if (arguments.keysFrom)
        filter.keys << TRY(opened.keysIn(list));
    if (opened.ledger) {
        reachN8n(opened.ledger->definition);
        opened.memory.useN8nOf(opened.ledger->definition);
        for (const QString& caution : arguments.command == Command::State ? QStringList() : opened.ledger->cautions())
            tell(caution);
    }
    if (!opened.ledger || QList{Command::State, Command::Audit, Command::Undo}.contains(arguments.command))
        return runOnMemory(arguments, opened, zone, filter);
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
    case Kind::Usage: return Exit::Usage;
    case Kind::Refused:
    case Kind::Unanswered: return Exit::Refused;
    default: return Exit::Error;
    }
}

Exit runCommand(const Arguments& arguments)
{
    const Result<Exit> status = run(arguments);
    if (!status)
        return complain(status.error());
    const Result<> flushed = flushOutput();
    return flushed ? *status : complain(flushed.error());
}

} // namespace ledgerdesk
