#pragma once

#include "app/arguments.h"
#include "app/terminal.h"
#include "core/service/database_service.h"
#include "core/service/ledger_service.h"

namespace ledgerdesk {

/// What a command works with, once its ledger is open.
struct Context {
    const Arguments& arguments;
    LedgerService& service;
    Zone zone;
    Filter filter;
    Instant now;
    std::stop_token stop;

    const Ledger& ledger() const { return service.ledger(); }
};

Result<Exit> printSummary(const Context& context);
Result<Exit> printList(const Context& context);

Result<Exit> printHealth(const Context& context, const WorkflowData& workflowData);
Result<Exit> runExport(const Context& context);
Result<Exit> runReport(const Context& context);
Result<Exit> runRepair(const Context& context);
Result<Exit> runReconcile(const Context& context);
Result<Exit> runDeliver(const Context& context);
Result<Exit> runTrigger(const Context& context);

// These need no ledger.
Result<Exit> printAudit(const Arguments& arguments, const DatabaseService& database, const Zone& zone,
                        const Filter& filter);
Exit printFindings(const Arguments& arguments, const Health& health);
Result<Exit> runState(const Arguments& arguments, const DatabaseService& database, const Zone& zone,
                      const QStringList& keys);
Result<Exit> runApply(Arguments arguments, const DatabaseService& database);
Result<Exit> runInit(const Arguments& arguments, const Address& address);

// These take several.
Result<Exit> runWatch(const Arguments& arguments);
Result<Exit> printMetrics(const Arguments& arguments);

/// Prints a plan, and with --yes applies it. Every repair ends here.
Result<Exit> carryOut(const Arguments& arguments, LedgerService& service, const RepairRequest& request);

/// Runs any command but the window, and says what went wrong.
Exit runCommand(const Arguments& arguments);

/// Says what went wrong, and returns the status for it.
Exit complain(const Error& error);

} // namespace ledgerdesk
