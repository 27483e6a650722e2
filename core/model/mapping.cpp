#include "core/model/mapping.h"

#include "core/base/text.h"

namespace ledgerdesk {

namespace {

QStringList distinctNames(QStringList columns)
{
    columns.removeAll(QString());
    columns.removeDuplicates();
    return columns;
}

} // namespace

const QStringList& blankTexts()
{
    static const QStringList texts{"", "0", "0.0", "{}", "[]", "null", "0000-00-00 00:00:00"};
    return texts;
}

bool isBlank(const Cell& cell)
{
    return cell.isNull() || blankTexts().contains(QStringView(cell.text).trimmed());
}

const TimeColumn* Mapping::firstSeen() const
{
    for (const TimeRole role : {TimeRole::FirstSeen, TimeRole::Queued, TimeRole::Claimed, TimeRole::Updated,
                                TimeRole::Finished, TimeRole::Heartbeat}) {
        if (const auto found = std::ranges::find(times, role, &TimeColumn::role); found != times.end())
            return &*found;
    }
    return nullptr;
}

const TimeColumn* Mapping::time(const QString& column) const
{
    const auto found = std::ranges::find(times, column, &TimeColumn::column);
    return found == times.end() ? nullptr : &*found;
}

QStringList Mapping::timeColumns(TimeRole role) const
{
    QStringList columns;
    for (const TimeColumn& candidate : times) {
        if (candidate.role == role)
            columns << candidate.column;
    }
    return columns;
}

bool Mapping::hasNaiveTimes() const
{
    return std::ranges::contains(heartbeats, TimeFormat::Naive, &Heartbeat::format) ||
           std::ranges::any_of(times, [](const TimeColumn& candidate) {
               return candidate.format == TimeFormat::Naive && candidate.role != TimeRole::Other &&
                      candidate.role != TimeRole::LastSeen;
           });
}

QString Mapping::wordColumn() const
{
    const auto found = std::ranges::find(states, Test::In, &StateRule::test);
    return found == states.end() ? QString() : found->column;
}

QStringList Mapping::versionColumns() const
{
    QStringList columns = key;
    columns << fields.value(Field::Holder) << fields.value(Field::Attempts);
    for (const TimeColumn& candidate : times) {
        if (candidate.role != TimeRole::LastSeen && candidate.role != TimeRole::Other)
            columns << candidate.column;
        columns << candidate.lasts;
    }
    for (const StateRule& rule : states) {
        for (const Condition& condition : rule.conditions())
            columns << condition.column << condition.than;
    }
    for (const Heartbeat& heartbeat : heartbeats)
        columns << heartbeat.rows.match.values();
    for (const AlsoReleased& other : also)
        columns << other.rows.match.values();
    return distinctNames(columns + locks);
}

QStringList Mapping::tickingColumns() const
{
    return distinctNames(timeColumns(TimeRole::LastSeen) << duplicates.counter);
}

QStringList Mapping::allColumns() const
{
    QStringList columns = versionColumns() + fields.values();
    columns << duplicates.counter;
    for (const TimeColumn& candidate : times)
        columns << candidate.column;
    for (const QList<Assignment>& assignments : rewrites) {
        for (const Assignment& assignment : assignments)
            columns << assignment.column;
    }
    return distinctNames(columns);
}

QStringList Mapping::otherTables() const
{
    return distinctNames(textsOf(heartbeats, [](const Heartbeat& heartbeat) { return heartbeat.rows.table; }) +
                         textsOf(also, [](const AlsoReleased& other) { return other.rows.table; }));
}

std::optional<Rewrite> rewriteFor(ReleaseBy method)
{
    switch (method) {
    case ReleaseBy::Delete: return std::nullopt;
    case ReleaseBy::Failed: return Rewrite::Failed;
    case ReleaseBy::Queued: return Rewrite::Queued;
    case ReleaseBy::Unlock: return Rewrite::Unlock;
    case ReleaseBy::Expire: return Rewrite::Expire;
    }
    Q_UNREACHABLE();
}

State stateOfWord(const Mapping& mapping, const QString& word)
{
    const auto lists = [&](const StateRule& rule) {
        return rule.listsWordsOf(mapping.wordColumn()) && rule.values.contains(word.trimmed(), Qt::CaseInsensitive);
    };
    const auto found = std::ranges::find_if(mapping.states, lists);
    return found == mapping.states.end() ? State::Other : found->state;
}

QString labelOf(DuplicateSource source)
{
    switch (source) {
    case DuplicateSource::None: return tr("not recorded");
    case DuplicateSource::Counter: return tr("from a counter column");
    case DuplicateSource::RepeatedRows: return tr("from repeated rows");
    case DuplicateSource::DuplicateState: return tr("from rows marked duplicate");
    case DuplicateSource::LogTable: return tr("from a log table");
    case DuplicateSource::IdGaps: return tr("at most, from id gaps");
    case DuplicateSource::Trigger: return tr("from the trigger's log");
    }
    Q_UNREACHABLE();
}

bool Mapping::recordsDurations() const
{
    return times.size() >= 2 && !states.isEmpty() &&
           !(timeColumns(TimeRole::Finished) + timeColumns(TimeRole::Updated)).isEmpty();
}

QString labelOf(DuplicateTiming timing)
{
    return std::array{tr("by key's first sighting"), tr("by arrival"), tr("by key's latest arrival")}.at(
        static_cast<size_t>(timing));
}

} // namespace ledgerdesk
