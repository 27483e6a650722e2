#pragma once

#include "core/model/open_request.h"
#include "core/model/workflow_data.h"
#include "core/store/store.h"

namespace ledgerdesk {

/// A table that holds some of a workflow's data, before it is opened.
struct FoundTable {
    TableName name;
    EntryTableShape shape;
    bool hasStoredDefinition = false;
    QString title;          ///< If its name would say nothing.
    QStringList exceptKeys; ///< See Definition.
};

struct FoundTables {
    QList<FoundTable> tables;
    QStringList problems;
    bool holdsN8n = false; ///< The database is that of exactly one n8n.

    /// One table that cannot be read hides no other. Fails only if no other could be read either.
    Result<> noteProblem(const TableName& table, const Error& error);
};

/// One kind of database. Nothing here writes.
class Backend {
public:
    virtual ~Backend() = default;

    /// See listTables().
    virtual Result<QList<Candidate>> candidates(const Address& address, const std::stop_token& stop) const = 0;
    /// A store whose ledger has its table and its mapping. openLedger() does the rest.
    virtual Result<std::unique_ptr<Store>> open(Definition definition, const OpenOptions& options,
                                                const Opener& opener) const = 0;
    /// For a ledger that has been opened before.
    virtual std::unique_ptr<Store> makeStore(const Ledger& ledger, const Opener& opener) const = 0;
    virtual Result<FoundTables> workflowData(const Definition& beside, const std::stop_token& stop) const = 0;
};

} // namespace ledgerdesk
