#include "core/model/ledger.h"

#include "core/base/secret_shapes.h"
#include "core/base/text.h"

#include <ranges>

namespace ledgerdesk {

QString cutMark()
{
    return tr(" [cut: too long to read whole]");
}

bool Ledger::isStuck(const Run& run, Instant now) const
{
    return run.state == State::Pending && ledgerdesk::isStuck(run, thresholds.of(run.workflow).value(), now);
}

DuplicateTiming Ledger::duplicateTiming() const
{
    const DuplicateSource source = mapping.duplicates.source;
    if (source == DuplicateSource::Counter)
        return arrival ? DuplicateTiming::LastArrival : DuplicateTiming::FirstSeen;
    // Such a row has a time of its own, and an id is burnt between its neighbours.
    const bool isRow = source == DuplicateSource::RepeatedRows || source == DuplicateSource::DuplicateState ||
                       source == DuplicateSource::IdGaps;
    return isRow || arrival ? DuplicateTiming::Arrival : DuplicateTiming::FirstSeen;
}

const Table* Ledger::other(const QString& name) const
{
    auto found = std::ranges::find(others, TableName{table.name.schema, name}, &Table::name);
    if (found == others.end())
        found = std::ranges::find(others, name, [](const Table& beside) { return beside.name.text(); });
    return found == others.end() ? nullptr : &*found;
}

QString Ledger::title() const
{
    if (!definition.name.isEmpty())
        return definition.name;
    if (!table.dataTable.isEmpty())
        return table.dataTable;
    return table.name.name;
}

bool Ledger::passesClaimTests(const Filter& filter, const Run& run, Instant now) const
{
    return (!filter.stuck || isStuck(run, now)) && (!filter.age || ageBandOf(run.signs.lastSign, now) == filter.age);
}

QStringList Ledger::identity() const
{
    const QStringList columns = table.identity();
    const bool declared = !columns.isEmpty() && !table.find(columns.first())->hidden;
    if (!declared && table.isUnique(mapping.key))
        return mapping.key;
    return columns.isEmpty() ? mapping.key + mapping.timeColumns(TimeRole::FirstSeen) : columns;
}

Row Ledger::cells(const Row& row, const QStringList& columns) const
{
    Row picked;
    picked.reserve(columns.size());
    for (const QString& column : columns)
        picked << row.value(table.indexOf(column));
    return picked;
}

QStringList Ledger::cautions() const
{
    QStringList found;
    if (table.hidesRows)
        found << tr(
            "Row-level security applies to this role, so rows may be hidden. Figures count only those it can see.");
    if (definition.integrations.n8n && executionColumn.isEmpty() && definition.holds == Holds::Runs)
        found << tr("n8n is linked, but no column holds an execution id, so claims are judged by their age alone.");
    if (zoneIsGuessed())
        found << tr("This table's times have no zone. They are read as %1, which is a guess: ages may be hours off.")
                     .arg(naiveZone.name());
    return found;
}

QStringList Ledger::whyUnsure() const
{
    return textsOf(
        doubts | std::views::filter(&Doubt::marksFigures) | std::ranges::to<QList>(),
        [](const Doubt& doubt) { return tr("The figures are unsure until this is answered: %1").arg(doubt.question); });
}

bool Ledger::isSecret(const QString& column) const
{
    return namesSecret(column) && !mapping.key.contains(column) && !mapping.time(column);
}

QString Ledger::shown(const QString& column, const Cell& cell, Secrets secrets) const
{
    if (cell.isNull())
        return {};
    if (secrets == Secrets::Masked && isSecret(column))
        return secretMask();
    if (mapping.key.contains(column))
        return cell.text;
    if (cell.kind == Cell::Kind::Bytes)
        return "\\x" + cell.text;
    const QString text = secrets == Secrets::Masked ? maskSecrets(cell.text, column) : cell.text;
    return cell.isCut() ? text + cutMark() : text;
}

QString Ledger::shown(const Run& run, Field field, Secrets secrets) const
{
    const QString column = mapping.fields.value(field);
    return shown(column, run.row.value(table.indexOf(column)), secrets);
}

QString Ledger::shown(const QString& key, const QString& column, const Cell& cell, Secrets secrets) const
{
    const bool namedByKey = !definition.valueColumn.isEmpty() && !cell.isNull() && !mapping.key.contains(column) &&
                            !mapping.time(column) && column != mapping.fields.value(Field::Workflow);
    return namedByKey && secrets == Secrets::Masked && keyNamesSecret(key) ? secretMask()
                                                                           : shown(column, cell, secrets);
}

QString Ledger::stateLabel(const Run& run, Instant now) const
{
    if (isStuck(run, now))
        return tr("Stuck");
    if (mapping.newestRow && run.state == State::Duplicate)
        return tr("Earlier");
    return run.state == State::Other && !run.storedState.isEmpty() ? maskSecrets(run.storedState) : labelOf(run.state);
}

bool missedWords(const Ledger& ledger, const QStringList& words)
{
    // Past this many it is no column of states, and learning more of them would never end.
    constexpr qsizetype mostWords = 100;
    return ledger.knownWords.size() < mostWords && ledger.definition.holds == Holds::Runs &&
           std::ranges::any_of(
               words,
               [&](const QString& word) {
                   return !ledger.knownWords.contains(word, Qt::CaseInsensitive) &&
                          (ledger.isProposed() || stateOfWord(ledger.mapping, word) == State::Other);
               });
}

Definition confirmed(const Ledger& ledger)
{
    Definition definition = ledger.definition;
    definition.mapping = ledger.mapping;
    definition.useIdGaps = false;
    definition.choices.clear();
    definition.openDoubts.clear();
    for (const Doubt& doubt : ledger.doubts)
        definition.openDoubts[doubt.id] = doubt.question;
    definition.given = {};
    definition.contradiction.clear();
    return definition;
}

} // namespace ledgerdesk
