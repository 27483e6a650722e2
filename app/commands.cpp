#include "app/context.h"
#include "core/base/text.h"
#include "core/config/ledger_file.h"
#include "core/config/passwords.h"
#include "core/demo/demo.h"
#include "core/discover/open.h"
#include "core/export/export.h"
#include "core/ledger/key_list.h"
#include "core/repair/plan.h"

#include <QEventLoop>
#include <QJsonObject>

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

Result<> checkUsage(const Arguments& arguments)
{
    const bool repairs = arguments.command == Command::Release || arguments.command == Command::MarkDone ||
                         arguments.command == Command::MarkFailed;
    if (repairs && arguments.filter == Filter() && !arguments.since && !arguments.until && !arguments.keysFrom)
        return fail(Kind::Usage, tr("Say which runs: give a --key, or a filter such as --stuck."));
    if (arguments.force && (arguments.filter.keys.size() != 1 || arguments.keysFrom))
        return fail(Kind::Usage, tr("--force is for one run at a time: name it with exactly one --key."));
    if (!arguments.reason.isEmpty() && arguments.reason.trimmed().isEmpty())
        return fail(Kind::Usage, tr("A repair needs a reason, for the audit."));
    return {};
}

Result<Exit> printTables(const Arguments& arguments, Address address)
{
    QList<Candidate> candidates = TRY(withPassword(address, [&] { return listTables(address); }));
    candidates.removeIf([](const Candidate& candidate) { return candidate.score == 0; });
    JsonList list;
    QList<QStringList> rows;
    for (const Candidate& candidate : candidates) {
        if (arguments.json)
            list.add({{"table", candidate.table.name.text()},
                      {"view", candidate.table.isView},
                      {"mapping", candidate.description}});
        rows << QStringList{candidate.table.name.text(), candidate.description};
    }
    if (arguments.json)
        list.finish();
    else
        TextTable({tr("TABLE"), tr("LOOKS LIKE")}).print(rows);
    if (rows.isEmpty())
        tell(tr("No table looks like a ledger."));
    return Exit::Done;
}

Result<Exit> dispatch(const Context& context)
{
    switch (context.arguments.command) {
    case Command::Mapping: print(ledgerFileText(confirmed(context.ledger())).trimmed()); return Exit::Done;
    case Command::Summary: return printSummary(context);
    case Command::List: return printList(context);
    case Command::Audit: return printAudit(context);
    case Command::Export: return runExport(context);
    case Command::Report: return runReport(context);
    case Command::Check: return printHealth(context);
    case Command::Trigger: return runTrigger(context);
    default: return runRepair(context);
    }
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
    if (arguments.keysFrom)
        filter.keys << TRY(readKeyList(*arguments.keysFrom));
    Definition definition = TRY(definitionFrom(arguments));
    if (arguments.command == Command::Tables)
        return printTables(arguments, definition.address);

    // A whole summary meets every state word by itself, and the audit needs none.
    const bool countsAll =
        arguments.command == Command::Report || arguments.command == Command::Check ||
        (arguments.command == Command::Summary && filter == Filter() && !arguments.since && !arguments.until);
    const OpenOptions options{.allWords = !countsAll && arguments.command != Command::Audit &&
                                          arguments.command != Command::Undo};
    const Ledger ledger = TRY(withPassword(definition.address, [&] { return openLedger(definition, options); }));
    for (const QString& caution : ledger.cautions())
        tell(caution);

    const Interruption interruption;
    const std::unique_ptr<Store> store = makeStore(ledger);
    store->setStop(interruption.token());
    const Instant now = TRY(store->now());
    if (arguments.since)
        filter.since = TRY(parseTypedTime(*arguments.since, zone, now));
    if (arguments.until)
        filter.until = TRY(parseTypedTime(*arguments.until, zone, now));
    if (filter.since && filter.until && *filter.since >= *filter.until)
        return fail(Kind::Usage, tr("--since must be earlier than --until."));
    return dispatch({arguments, *store, zone, filter, now, interruption.token()});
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
    return flushOutput() ? *status : complain({Kind::Failed, tr("The output could not be written.")});
}

} // namespace ledgerdesk
