#include "core/ledger/ledger.h"

#include "core/base/text.h"
#include "core/ledger/mapping_edits.h"

#include <QRegularExpression>

namespace ledgerdesk {

QString cutMark()
{
    return tr(" [cut: too long to read whole]");
}

Answers Answers::over(const Answers& others) const
{
    return {releaseBy.or_else([&] { return others.releaseBy; }), storedZone.or_else([&] { return others.storedZone; }),
            stuckAfter.or_else([&] { return others.stuckAfter; })};
}

void Definition::checkGivenAgainst(const Answers& recorded, const QString& source)
{
    const auto note = [&](const QString& option, const QString& own, const QString& other) {
        if (own != other)
            contradiction = tr("%1 %2 contradicts %3, which says %4. Leave the option out, or correct the mapping.")
                                .arg(option, own, source, other);
    };
    if (given.releaseBy && recorded.releaseBy)
        note("--release-by", nameOf(*given.releaseBy), nameOf(*recorded.releaseBy));
    if (given.storedZone && recorded.storedZone)
        note("--stored-zone", given.storedZone->name(), recorded.storedZone->name());
}

bool Ledger::isStuck(const Run& run, Instant now) const
{
    return run.state == State::Pending && ledgerdesk::isStuck(run, thresholds.of(run.workflow).value(), now);
}

QString Ledger::title() const
{
    return !definition.name.isEmpty()   ? definition.name
           : !table.dataTable.isEmpty() ? table.dataTable
                                        : table.name.name;
}

bool Ledger::passesClaimTests(const Filter& filter, const Run& run, Instant now) const
{
    return (!filter.stuck || isStuck(run, now)) && (!filter.age || ageBandOf(run.signs.lastSign, now) == filter.age);
}

Circumstances Ledger::circumstances(Instant now) const
{
    return {now, thresholds, definition.answers.releaseBy.value_or(ReleaseBy::Delete), !mapping.states.isEmpty()};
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
    if (definition.around.n8n && executionColumn.isEmpty() && definition.holds == Holds::Runs)
        found << tr("n8n is linked, but no column holds an execution id, so claims are judged by their age alone.");
    if (zoneIsGuessed())
        found << tr("This table's times have no zone. They are read as %1, which is a guess: ages may be hours off.")
                     .arg(naiveZone.name());
    return found;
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
    return run.state == State::Other && !run.storedState.isEmpty() ? maskSecrets(run.storedState) : labelOf(run.state);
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
             (definition.holds == Holds::Runs ? definition.around.ledgerColumns(table) : QStringList())) {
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
