#pragma once

#include "core/discover/open.h"
#include "core/discover/propose_state_table.h"

namespace ledgerdesk {

/// A table that holds some of a workflow's memory, before it is opened.
struct FoundTable {
    TableName name;
    StateTableShape shape;
    bool hasStoredDefinition = false;
    QString title;          ///< If its name would say nothing.
    QStringList exceptKeys; ///< See Definition.
};

struct FoundMemory {
    QList<FoundTable> tables;
    QStringList troubles;
    bool holdsN8n = false; ///< The database is that of exactly one n8n.

    /// One table that cannot be read hides no other. Fails only if no other could be read either.
    Result<> noteTrouble(const TableName& table, const Error& error);
};

/// How one kind of database is looked through, before there is a ledger to make a Store of. It writes nothing.
class Explorer {
public:
    virtual ~Explorer() = default;

    /// See listTables().
    virtual Result<QList<Candidate>> candidates(const Address& address, const std::stop_token& stop) const = 0;
    /// A store whose ledger has its table and its mapping. openLedger() does the rest.
    virtual Result<std::unique_ptr<Store>> open(Definition definition, const OpenOptions& options) const = 0;
    virtual Result<FoundMemory> memory(const Definition& beside, const std::stop_token& stop) const = 0;
};

const Explorer& sqlExplorer();
const Explorer& redisExplorer();
const Explorer& explorerFor(const Address& address);

/// The one that looks like a ledger, or else an error that lists them.
Result<Table> chooseTable(const Address& address, QList<Candidate> candidates);

/// Links a Data Table to its own n8n, and finds the columns by which a linked n8n is asked.
void settleN8n(Ledger& ledger);

} // namespace ledgerdesk
