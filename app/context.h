#pragma once

#include "app/arguments.h"
#include "app/terminal.h"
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
Result<Exit> printAudit(const Context& context);
Result<Exit> printHealth(const Context& context);
Result<Exit> runExport(const Context& context);
Result<Exit> runReport(const Context& context);
Result<Exit> runRepair(const Context& context);
Result<Exit> runTrigger(const Context& context);

/// Runs any command but the window, and says what went wrong.
Exit runCommand(const Arguments& arguments);

/// Says what went wrong, and returns the status for it.
Exit complain(const Error& error);

} // namespace ledgerdesk
