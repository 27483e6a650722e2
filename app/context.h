#pragma once

#include "app/arguments.h"
#include "app/terminal.h"
#include "core/health/health.h"
#include "core/state/ledger_and_memory.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// What a command works with, once its ledger is open.
struct Context {
    const Arguments& arguments;
    Store& store;
    Zone zone;
    Filter filter;
    Instant now;
    std::stop_token stop;

    const Ledger& ledger() const { return store.ledger(); }
};

Result<Exit> printSummary(const Context& context);
Result<Exit> printList(const Context& context);

Result<Exit> printHealth(const Context& context, const Memory& memory);
Result<Exit> runExport(const Context& context);
Result<Exit> runReport(const Context& context);
Result<Exit> runRepair(const Context& context);
Result<Exit> runTrigger(const Context& context);

// These need no ledger.
Result<Exit> printAudit(const Arguments& arguments, const LedgerAndMemory& opened, const Zone& zone,
                        const Filter& filter, const std::stop_token& stop);
Exit printFindings(const Arguments& arguments, const Health& health);
Result<Exit> runState(const Arguments& arguments, const LedgerAndMemory& opened, const Zone& zone,
                      const QStringList& keys, const std::stop_token& stop);
Result<Exit> runInit(const Arguments& arguments, const Address& address);

/// Prints a plan, and with --yes applies it. Every repair ends here.
Result<Exit> carryOut(const Arguments& arguments, Store& store, Result<Plan> made);

/// Runs any command but the window, and says what went wrong.
Exit runCommand(const Arguments& arguments);

/// Says what went wrong, and returns the status for it.
Exit complain(const Error& error);

} // namespace ledgerdesk
