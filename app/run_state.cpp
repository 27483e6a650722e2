#include "app/context.h"
#include "app/print_repair.h"
#include "core/base/json_text.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/entry_values.h"
#include "core/model/value.h"

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

class StateCommand {
public:
    StateCommand(const Arguments& arguments, const DatabaseService& database, Zone zone, QStringList keys)
        : m_arguments(arguments), m_state(arguments.state), m_service(database), m_opened(database.database),
          m_zone(std::move(zone)), m_keys(std::move(keys))
    {
    }

    Result<Exit> run() const
    {
        switch (m_state.action) {
        case StateAction::List: return list();
        case StateAction::Show: return show();
        case StateAction::Seen: return seen();
        case StateAction::Set: return set();
        case StateAction::Import: return importIds();
        case StateAction::Purge: return purge();
        case StateAction::RemoveId: {
            const Entry entry = TRY(one());
            return repair({entry}, RemoveId{entry, m_state.id});
        }
        case StateAction::Break: {
            const Entries locks = TRY(matching({EntryKind::Lock})).entries;
            return repair(locks, BreakLocks{locks});
        }
        default: {
            const Entries entries =
                TRY(matching(m_state.action == StateAction::Evict ? QList{EntryKind::Cache} : m_state.kinds)).entries;
            return repair(entries, RemoveEntries{entries});
        }
        }
    }

private:
    Result<EntryList> matching(const QList<EntryKind>& kinds) const
    {
        EntryList found = TRY(m_service.entries({.workflow = m_arguments.filter.workflow,
                                                 .kinds = kinds,
                                                 .keys = m_keys,
                                                 .search = m_arguments.filter.search,
                                                 .source = m_state.source,
                                                 .limit = m_arguments.limit}));
        for (const QString& trouble : std::as_const(found.problems))
            tell(trouble);
        return found;
    }

    Result<Entry> whole(const Entry& entry) const
    {
        const std::optional<Entry> fresh = TRY(m_service.entry(entry));
        return fresh ? Result<Entry>(*fresh) : fail(Kind::Refused, tr("%1 has just gone.").arg(entry.key));
    }

    Result<Entry> one() const
    {
        const Entries entries = TRY(matching(m_state.kinds)).entries;
        if (entries.isEmpty())
            return fail(Kind::Refused, tr("No entry matches."));
        if (entries.size() > 1)
            return fail(Kind::Usage,
                        tr("Several entries match: %1. Narrow it with --workflow or --source.")
                            .arg(listed(textsOf(entries, [](const Entry& entry) { return joinedPlace(entry); }))));
        return whole(entries.first());
    }

    static QString joinedPlace(const Entry& entry)
    {
        return tr("%1 of %2 in %3").arg(entry.key, entry.workflow, entry.source);
    }

    QJsonObject jsonOf(const Entry& entry) const
    {
        const auto time = [&](std::optional<Instant> instant) { return instant ? m_zone.iso(*instant) : QJsonValue(); };
        return {{"kind", nameOf(entry.kind)},
                {"source", entry.source},
                {"workflow", entry.workflow.isEmpty() ? QJsonValue() : entry.workflow},
                {"key", entry.key},
                {"bytes", entry.bytes},
                {"written", time(entry.written)},
                {"expires", time(entry.expires)},
                {"remark", entry.remark},
                {"needs_attention", entry.alarming}};
    }

    Result<Exit> list() const
    {
        const EntryList found = TRY(matching(m_state.kinds));
        JsonList json;
        QList<QStringList> rows;
        for (const Entry& entry : found.entries) {
            if (m_arguments.json)
                json.add(jsonOf(entry));
            else
                rows << QStringList{labelOf(entry.kind),
                                    entry.workflow,
                                    entry.key,
                                    entry.written ? formatAge(found.now - *entry.written) : QString(),
                                    entry.bytes > 0 ? formatBytes(entry.bytes) : QString(),
                                    entry.source,
                                    entry.remark};
        }
        TextTable({tr("KIND"), tr("WORKFLOW"), tr("KEY"), tr(">AGE"), tr(">SIZE"), tr("WHERE"), tr("STATUS")})
            .print(rows);
        if (m_arguments.json)
            json.finish();
        else if (rows.isEmpty())
            tell(tr("No entry matches."));
        return Exit::Done;
    }

    Result<Exit> show() const
    {
        const Entry entry = TRY(one());
        const QString value = entry.shownValue(m_arguments.secrets);
        if (m_arguments.json) {
            QJsonObject object = jsonOf(entry);
            object["value"] = value;
            object["version"] = entry.table ? versionOf(entry) : QJsonValue();
            printJson(object);
            return Exit::Done;
        }
        print(indentedJson(value));
        if (const auto steps = traceIn(value))
            tell(describeTrace(*steps));
        tell(printable(labelOf(entry.kind) + (entry.remark.isEmpty() ? QString() : ": " + entry.remark)));
        if (entry.table)
            tell(tr("Version %1").arg(versionOf(entry)));
        return Exit::Done;
    }

    Result<Exit> seen() const
    {
        JsonList json;
        QList<QStringList> rows;
        for (const Entry& listed : TRY(matching({EntryKind::IdList, EntryKind::DedupeHistory})).entries) {
            const std::optional<bool> answer = TRY(whole(listed)).hasSeen(m_state.id);
            QJsonObject object = jsonOf(listed);
            object["seen"] = answer ? QJsonValue(*answer) : QJsonValue();
            if (m_arguments.json)
                json.add(object);
            const QString word = answer == true ? tr("yes") : tr("no");
            rows << QStringList{answer ? word : tr("cannot tell"), listed.workflow, listed.key, listed.source};
        }
        if (m_arguments.json)
            json.finish();
        else
            TextTable({tr("SEEN"), tr("WORKFLOW"), tr("KEY"), tr("WHERE")}).print(rows);
        if (rows.isEmpty())
            tell(tr("There is no list of ids, and no Remove Duplicates history."));
        return Exit::Done;
    }

    Result<Exit> set() const
    {
        const Entry entry = TRY(one());
        if (m_state.expect && !isAsSeen(entry, *m_state.expect))
            return fail(Kind::Refused,
                        tr("%1 no longer holds what --expect says. Nothing was changed.").arg(entry.key));
        if (!m_state.expect && entry.table)
            tell(tr("To apply this plan, add --expect %1, so that it applies only to the value that you saw.\n")
                     .arg(versionOf(entry)));
        return repair({entry}, SetEntry{entry, m_state.value});
    }

    Result<Exit> importIds() const
    {
        if (!m_opened.ledger)
            return fail(Kind::Refused, tr("There is no ledger here to import into. Make one with init."));
        const Entry entry = TRY(one());
        LedgerService ledger(*m_opened.ledger, m_service.stop);
        return carryOut(m_arguments, ledger, ImportList{entry, m_state.prefix});
    }

    Result<Exit> purge() const
    {
        const Purge purge{TRY(spanOf("--older-than", m_state.olderThan)), m_state.kinds, m_keys,
                          m_arguments.filter.workflow, m_state.source};
        const Entries entries = TRY(m_service.purgeable(purge));
        if (!entries.isEmpty())
            return repair(entries, RemoveEntries{entries});
        if (m_arguments.json)
            printUnplanned({});
        tell(tr("Nothing is old enough to purge."));
        return Exit::Done;
    }

    Result<Exit> repair(const Entries& entries, const RepairRequest& request) const
    {
        TRY(checkUnambiguous(entries, m_keys));
        LedgerService table(TRY(tableOf(m_opened.workflowData, entries)), m_service.stop);
        return carryOut(m_arguments, table, request);
    }

    const Arguments& m_arguments;
    const StateArguments& m_state;
    const DatabaseService& m_service;
    const OpenDatabase& m_opened;
    Zone m_zone;
    QStringList m_keys;
};

} // namespace

Result<Exit> runState(const Arguments& arguments, const DatabaseService& database, const Zone& zone,
                      const QStringList& keys)
{
    return StateCommand(arguments, database, zone, keys).run();
}

} // namespace ledgerdesk
