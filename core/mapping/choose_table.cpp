#include "core/mapping/choose_table.h"

#include "core/base/text.h"
#include "core/mapping/sample.h"

namespace ledgerdesk {

Result<Table> chooseTable(const Address& address, QList<Candidate> candidates)
{
    const auto names = [&] {
        return listed(textsOf(candidates, [](const Candidate& candidate) { return candidate.name(); }));
    };
    if (candidates.isEmpty())
        return fail(Error::Kind::ChooseTable,
                    tr("%1 has no tables that this user can read and that could be a ledger.").arg(address.text()));
    if ((candidates.size() > 1 || !candidates.first().table.hasFixedColumns) && candidates.first().score == 0)
        return fail(Error::Kind::ChooseTable, tr("No table looks like a ledger. The tables are: %1.").arg(names()));
    if (candidates.size() > 1 && candidates[1].score > 0) {
        candidates.removeIf([](const Candidate& candidate) { return candidate.score == 0; });
        return fail(Error::Kind::ChooseTable, tr("Several tables look like ledgers: %1.").arg(names()));
    }
    return candidates.first().table;
}

void settleN8n(Ledger& ledger)
{
    std::optional<N8nLink>& link = ledger.definition.integrations.n8n;
    const Address& own = ledger.definition.address;

    if (!link)
        return;
    if (link->address.password.isEmpty() && link->address.isSameLogin(own))
        link->address.password = own.password;
    const auto settled = [&](const QString& given, Sense sense) {
        const Sample sample{ledger.table};
        const Column* found = sample.find(sense, [](const Column&) { return true; });
        if (ledger.table.find(given))
            return given;
        if (found)
            return found->name;
        return QString();
    };
    ledger.executionColumn = settled(link->executionColumn, Sense::ExecutionId);
    if (ledger.executionColumn.isEmpty())
        ledger.executionColumn = ledger.mapping.fields.value(Field::Holder);
    ledger.workflowIdColumn = settled(link->workflowIdColumn, Sense::WorkflowId);
}

} // namespace ledgerdesk
