#include "core/model/mapping_edits.h"

#include "core/base/names.h"
#include "core/base/text.h"

#include <QRegularExpression>

namespace ledgerdesk {

State stateOfWord(const Mapping& mapping, const QString& word)
{
    const auto lists = [&](const StateRule& rule) {
        return rule.test == Test::In && rule.column == mapping.wordColumn() &&
               rule.values.contains(word.trimmed(), Qt::CaseInsensitive);
    };
    const auto found = std::ranges::find_if(mapping.states, lists);
    return found == mapping.states.end() ? State::Other : found->state;
}

void assignWord(Mapping& mapping, const QString& column, const QString& word, State state)
{
    QList<StateRule>& rules = mapping.states;
    const auto ofColumn = [&](const StateRule& rule) { return rule.test == Test::In && rule.column == column; };
    for (StateRule& rule : rules) {
        if (ofColumn(rule))
            rule.values.removeIf([&](const QString& value) {
                return value.trimmed().compare(word.trimmed(), Qt::CaseInsensitive) == 0;
            });
    }
    const auto target =
        std::ranges::find_if(rules, [&](const StateRule& rule) { return ofColumn(rule) && rule.state == state; });
    if (target == rules.end())
        rules.prepend({state, Test::In, column, {word.trimmed()}});
    else
        target->values << word.trimmed();
    rules.removeIf([&](const StateRule& rule) { return ofColumn(rule) && rule.values.isEmpty(); });
}

QList<TimeFormat> formatsFor(const Column& column)
{
    switch (column.type) {
    case ColumnType::ZonedTime: return {TimeFormat::Zoned};
    case ColumnType::NaiveTime: return {TimeFormat::Naive, TimeFormat::NaiveUtc};
    case ColumnType::Integer:
    case ColumnType::Decimal:
    case ColumnType::Float: return {TimeFormat::EpochSeconds, TimeFormat::EpochMillis};
    case ColumnType::Text:
    case ColumnType::Other: return valuesOf<TimeFormat>();
    default: return {};
    }
}

QList<DuplicateSource> workableSources(const Table& table, const Mapping& mapping)
{
    QList<DuplicateSource> sources{DuplicateSource::Counter};
    const bool unique = table.isUnique(mapping.key);
    if (!unique)
        sources << DuplicateSource::RepeatedRows;
    if (std::ranges::contains(mapping.states, State::Duplicate, &StateRule::state))
        sources << DuplicateSource::DuplicateState;
    if (!table.takesLogs)
        return sources;
    sources << DuplicateSource::LogTable;
    // Both rest on inserts that lose, and with no unique key none does.
    if (const Column* id = table.find(table.rangeColumn()); unique && id && id->burnsIds)
        sources << DuplicateSource::IdGaps;
    if (unique && !table.isView)
        sources << DuplicateSource::Trigger;
    return sources;
}

Result<> checkMapping(const Definition& definition, const Mapping& mapping, const Table& table)
{
    const auto complain = [&](const QString& column, const QString& message) {
        const int line = definition.columnLines.value(column);
        return fail(line > 0 ? tr("%1, line %2: %3").arg(definition.file, QString::number(line), message) : message);
    };
    if (mapping.key.isEmpty())
        return fail(tr("The mapping names no key column."));
    for (const QString& column :
         mapping.allColumns() +
             (definition.holds == Holds::Runs ? definition.integrations.ledgerColumns(table) : QStringList())) {
        if (!table.find(column))
            return complain(column, tr("%1 has no column \"%2\".").arg(table.name.text(), column));
    }
    for (const TimeColumn& time : mapping.times) {
        if (!formatsFor(*table.find(time.column)).contains(time.format))
            return complain(time.column,
                            tr("The type of \"%1\" cannot hold a time stored in that way.").arg(time.column));
    }
    static const QRegularExpression number(R"(^-?[0-9]+(\.[0-9]+)?$)");
    for (const StateRule& rule : mapping.states) {
        if (rule.test != Test::Always && rule.column.isEmpty())
            return fail(tr("A state rule names no column."));
        if (rule.test == Test::In && rule.values.isEmpty())
            return complain(rule.column, tr("The rule on \"%1\" lists no values.").arg(rule.column));
        if ((rule.test == Test::Below || rule.test == Test::Above) && !number.match(rule.values.value(0)).hasMatch())
            return complain(rule.column, tr("The rule on \"%1\" needs a number to compare with.").arg(rule.column));
        if ((rule.test == Test::Past || rule.test == Test::Future) && !mapping.time(rule.column))
            return complain(rule.column,
                            tr("\"%1\" is compared with now, but is not mapped as a time.").arg(rule.column));
    }
    for (const QList<Assignment>& assignments : mapping.rewrites) {
        for (const Assignment& assignment : assignments) {
            if (mapping.key.contains(assignment.column) || table.identity().contains(assignment.column))
                return complain(assignment.column,
                                tr("A repair may not change \"%1\": it identifies the row.").arg(assignment.column));
            if (assignment.kind == Assignment::Kind::Now && !mapping.time(assignment.column))
                return complain(assignment.column,
                                tr("\"%1\" is set to now, but is not mapped as a time.").arg(assignment.column));
        }
    }
    const Duplicates& duplicates = mapping.duplicates;
    if (duplicates.source == DuplicateSource::Counter && duplicates.counter.isEmpty())
        return fail(tr("Duplicates come from a counter, but no counter column is named."));
    if (duplicates.source == DuplicateSource::LogTable &&
        (duplicates.log.name.isEmpty() || duplicates.logKey.isEmpty() || duplicates.logKey.size() > mapping.key.size()))
        return fail(
            tr("Duplicates come from a log table, which needs the table's name and its column that holds the key."));
    if (duplicates.source == DuplicateSource::IdGaps &&
        !workableSources(table, mapping).contains(DuplicateSource::IdGaps))
        return fail(tr("Id gaps cannot count duplicates in %1: an insert that loses does not use up an id there.")
                        .arg(table.name.text()));
    return {};
}

} // namespace ledgerdesk
