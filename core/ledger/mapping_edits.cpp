#include "core/ledger/mapping_edits.h"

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
    if (table.schemaless)
        return sources;
    sources << DuplicateSource::LogTable;
    // Both rest on inserts that lose, and with no unique key none does.
    if (const Column* id = table.find(table.rangeColumn()); unique && id && id->burnsIds)
        sources << DuplicateSource::IdGaps;
    if (unique && !table.isView)
        sources << DuplicateSource::Trigger;
    return sources;
}

} // namespace ledgerdesk
