#include "core/mapping/propose_entry_table.h"

#include "core/base/words.h"
#include "core/mapping/propose_times.h"

namespace ledgerdesk {

namespace {

using Kind = EntryTableShape::Kind;

QString columnFor(const Sample& sample, Sense sense)
{
    const Column* column = sample.find(sense, [](const Column& candidate) { return !candidate.hidden; });
    return column ? column->name : QString();
}

/// The columns that share a unique key with it say whose it is.
QStringList keyEndingIn(const Table& table, const QString& column, const QString& workflow)
{
    for (QStringList key : table.uniqueKeys) {
        if (key.removeAll(column) > 0)
            return key << column;
    }
    return workflow.isEmpty() ? QStringList(column) : QStringList{workflow, column};
}

std::optional<EntryTableShape> asLocks(const Sample& sample, Mapping mapping)
{
    const QString name = columnFor(sample, Sense::LockName);
    const QString holder =
        columnFor(sample, Sense::LockHolder).isEmpty() || columnFor(sample, Sense::LockHolder) == name
            ? columnFor(sample, Sense::Holder)
            : columnFor(sample, Sense::LockHolder);
    // Rows with a state of their own are runs, whatever the table is called.
    if (name.isEmpty() || !columnFor(sample, Sense::StateColumn).isEmpty())
        return std::nullopt;
    mapping.key = keyEndingIn(sample.table, name, {});
    mapping.states = {{State::Pending, Test::Always}};
    if (!holder.isEmpty() && holder != name) {
        mapping.fields[Field::Holder] = holder;
        if (sample.table.find(holder)->nullable &&
            sample.values(*sample.table.find(holder)).size() < sample.rows.size()) {
            mapping.states.prepend({State::Queued, Test::Null, holder});
            mapping.rewrites[Rewrite::Unlock] = {{holder, Assignment::Kind::Null}};
        }
    }
    for (TimeColumn& time : mapping.times) { // However far off it is, a lock's expiry is its lease.
        if (suggests(time.column, Sense::LockEnd))
            time.role = TimeRole::Lease;
        if (mapping.rewrites.contains(Rewrite::Unlock) && sample.table.find(time.column)->nullable &&
            (time.role == TimeRole::Lease || time.role == TimeRole::Claimed))
            mapping.rewrites[Rewrite::Unlock] << Assignment{time.column, Assignment::Kind::Null};
    }
    // A lock that runs for a span is not read as a lease, and so must not be judged by its age either.
    if (mapping.timeColumns(TimeRole::Lease).isEmpty() && !columnFor(sample, Sense::Lifetime).isEmpty())
        mapping.times.clear();
    return EntryTableShape{Kind::Locks, mapping};
}

std::optional<EntryTableShape> asMappings(const Sample& sample, Mapping mapping)
{
    QStringList ids;
    for (const Column& column : sample.table.columns) {
        if (suggests(column.name, Sense::ForeignId))
            ids << column.name;
        else if (suggests(column.name, Sense::IdScope))
            mapping.key << column.name;
    }
    if (ids.size() != 2)
        return std::nullopt;
    mapping.key << ids;
    return EntryTableShape{Kind::Mappings, mapping};
}

} // namespace

std::optional<EntryTableShape> proposeEntryTable(const Sample& sample, Instant now)
{
    const Table& table = sample.table;
    const QString name = table.dataTable.isEmpty() ? table.name.name : table.dataTable;
    if (table.belongsToN8n || name.startsWith(ownPrefix))
        return std::nullopt;
    const QString key = columnFor(sample, Sense::EntryKey);
    const QString value = columnFor(sample, Sense::EntryValue);
    const QString workflow = columnFor(sample, Sense::Workflow).isEmpty() ? columnFor(sample, Sense::WorkflowId)
                                                                          : columnFor(sample, Sense::Workflow);
    const bool holdsValues = !suggests(name, Sense::LockTable) && !key.isEmpty() && !value.isEmpty() &&
                             (suggests(name, Sense::EntryTable) || wordsOf(key).first() == "state" ||
                              (!workflow.isEmpty() && columnFor(sample, Sense::StateColumn).isEmpty()));
    if (!holdsValues && !suggests(name, Sense::LockTable) && !suggests(name, Sense::MappingTable))
        return std::nullopt;

    Mapping mapping{.times = proposeTimes(sample, now)};
    mapping.times.removeIf([&](const TimeColumn& time) { return time.column == value || time.column == key; });
    if (!workflow.isEmpty())
        mapping.fields[Field::Workflow] = workflow;
    if (!holdsValues)
        return suggests(name, Sense::LockTable) ? asLocks(sample, mapping) : asMappings(sample, mapping);
    for (TimeColumn& time : mapping.times)
        time.role = suggests(time.column, Sense::ExpiryTime) ? TimeRole::Lease : time.role;
    mapping.key = keyEndingIn(table, key, workflow);
    return EntryTableShape{Kind::Values, mapping, value};
}

} // namespace ledgerdesk
