#pragma once

#include "tests/support/database.h"

namespace ledgerdesk {

struct TestExecution {
    int id = 0;
    QString status;
    QString workflowId = "wf1";
    int retryOf = 0;
    bool deleted = false;
};

/// The few tables and columns of n8n's database that ledgerdesk reads, as n8n spells them.
class N8nFixture {
public:
    /// On PostgreSQL they go in a schema of their own, under a prefix.
    explicit N8nFixture(Engine engine);

    QString table(const QString& name) const { return m_prefix + name; }
    void add(const QList<TestExecution>& executions) const;
    /// Each node leads to the next.
    void addWorkflow(const QString& id, const QString& name, const QString& nodes = "[]",
                     const QString& staticData = "{}") const;
    void addHistory(const QString& workflowId, const QString& context, const QString& value) const;
    /// Called "Claims", with one stuck row and one that is done.
    void addDataTable() const;
    Definition linked(Definition definition) const;

    Database db;

private:
    QString m_prefix;
};

} // namespace ledgerdesk
