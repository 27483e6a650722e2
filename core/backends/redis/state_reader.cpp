#include "core/backends/redis/state_reader.h"

#include "core/model/stored_time.h"

#include <ranges>

namespace ledgerdesk {

StateReader::StateReader(const Ledger& ledger) : m_ledger(ledger)
{
    for (const StateRule& rule : ledger.mapping.states)
        m_columns << ledger.table.indexOf(rule.column);
}

State StateReader::of(const Row& row, Instant now) const
{
    const auto holds = [&](const StateRule& rule, const Cell& cell) {
        bool isNumber = false;
        switch (rule.test) {
        case Test::Always: return true;
        case Test::Null: return cell.isNull();
        case Test::NotNull: return !cell.isNull();
        case Test::In:
            return !cell.isNull() && std::ranges::any_of(rule.values, [&](const QString& word) {
                return QStringView(cell.text).trimmed().compare(QStringView(word).trimmed(), Qt::CaseInsensitive) == 0;
            });
        case Test::Below: return cell.text.toDouble(&isNumber) < rule.values.first().toDouble() && isNumber;
        case Test::Above: return cell.text.toDouble(&isNumber) > rule.values.first().toDouble() && isNumber;
        default: {
            const std::optional<Instant> time =
                readTime(cell, m_ledger.mapping.time(rule.column)->format, m_ledger.naiveZone);
            return time && (*time < now) == (rule.test == Test::Past);
        }
        }
    };
    const QList<StateRule>& rules = m_ledger.mapping.states;
    for (const auto& [rule, column] : std::views::zip(rules, m_columns)) {
        if (holds(rule, row.value(column)))
            return rule.state;
    }
    return rules.isEmpty() ? State::Done : State::Other;
}

} // namespace ledgerdesk
