#include "core/store/sql_changes.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/store/audit_table.h"
#include "core/store/run_reader.h"
#include "core/store/sql_standings.h"

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

Cell assignedValue(const LedgerSql& sql, const Assignment& assignment, Instant now)
{
    if (assignment.kind != Assignment::Kind::Now)
        return assignment.kind == Assignment::Kind::Null ? Cell() : Cell::ofText(assignment.value);
    const Ledger& ledger = sql.ledger();
    const TimeColumn& time = *ledger.mapping.time(assignment.column);
    // A column that rounds to seconds must not leave the lease running.
    const Instant instant = time.role == TimeRole::Lease ? now - 1s : now;
    const ColumnType type = sql.column(assignment.column).type;
    if (type == ColumnType::ZonedTime || type == ColumnType::NaiveTime)
        return sql.dialect().timeValue(type, clockOf(time.format, ledger.naiveZone).toWall(instant));
    return writeTime(instant, time.format, ledger.naiveZone, ledger.timeExample);
}

QString insertInto(const LedgerSql& sql, const QStringList& columns)
{
    return "INSERT" + sql.dialect().conflictClause() + " INTO " + sql.table() + " (" + sql.dialect().quoteAll(columns) +
           ')';
}

/// A new row. Those that share their `insert` can go in one statement.
struct Insertion {
    QString insert;
    QStringList values;

    QString statement() const { return insert + "\nVALUES (" + values.join(", ") + ')'; }
};

QList<Column> restorableColumns(const Ledger& ledger, const Image& image)
{
    QList<Column> columns = ledger.table.columns;
    columns.removeIf([&](const Column& column) {
        return column.generated || !image.contains(column.name) ||
               (column.hidden && !ledger.identity().contains(column.name));
    });
    return columns;
}

Insertion insertionOf(const LedgerSql& sql, const Image& image)
{
    const QList<Column> columns = restorableColumns(sql.ledger(), image);
    return {
        insertInto(sql, textsOf(columns, [](const Column& column) { return column.name; })) +
            sql.dialect().overridingClause(),
        textsOf(columns, [&](const Column& column) { return sql.dialect().literal(column.type, image[column.name]); })};
}

QString assignedLiteral(const LedgerSql& sql, const Assignment& assignment, Instant now)
{
    return sql.dialect().literal(sql.column(assignment.column).type, assignedValue(sql, assignment, now));
}

Insertion insertionOf(const LedgerSql& sql, const QList<Assignment>& assignments, Instant now)
{
    return {insertInto(sql, textsOf(assignments, [](const Assignment& assignment) { return assignment.column; })),
            textsOf(assignments, [&](const Assignment& assignment) { return assignedLiteral(sql, assignment, now); })};
}

QString updateStatement(const LedgerSql& sql, const QStringList& settings, const QList<Row>& identities)
{
    return "UPDATE" + sql.dialect().conflictClause() + ' ' + sql.table() + "\nSET " + settings.join(", ") + "\nWHERE " +
           hasIdentity(sql, identities);
}

QString restoreStatement(const LedgerSql& sql, const Image& image, const Image& current, const Row& identity)
{
    QStringList settings;
    for (const Column& column : restorableColumns(sql.ledger(), image)) {
        // Times are set even when they are unchanged, or ON UPDATE would move them.
        const bool isTime = column.type == ColumnType::ZonedTime || column.type == ColumnType::NaiveTime;
        if (isTime || current[column.name] != image[column.name])
            settings << sql.dialect().quote(column.name) + " = " +
                            sql.dialect().literal(column.type, image[column.name]);
    }
    if (const QString key = sql.column(sql.ledger().mapping.key.last()).sql; settings.isEmpty())
        settings << key + " = " + key;
    return updateStatement(sql, settings, {identity});
}

QString deleteStatement(const LedgerSql& sql, const QList<Row>& identities)
{
    return "DELETE FROM " + sql.table() + "\nWHERE " + hasIdentity(sql, identities);
}

QString assignStatement(const LedgerSql& sql, const QList<Assignment>& assignments, const QList<Row>& identities,
                        Instant now)
{
    const auto setting = [&](const Assignment& assignment) {
        return sql.dialect().quote(assignment.column) + " = " + assignedLiteral(sql, assignment, now);
    };
    return updateStatement(sql, textsOf(assignments, setting), identities);
}

/// The one statement that does what the header says to all these rows.
QString repairStatement(const LedgerSql& sql, const RepairHeader& header, const QList<Row>& identities, Instant now)
{
    return header.deletes() ? deleteStatement(sql, identities)
                            : assignStatement(sql, assignmentsOf(sql.ledger(), header), identities, now);
}

Result<> checkTouched(const Result<qint64>& sent, qint64 rows)
{
    const qint64 touched = TRY(sent);
    if (touched != rows)
        return fail(
            Kind::Rejected,
            tr("The statement touched %1 rows where %2 were meant; a trigger, rule or policy may stand in the way.")
                .arg(formatCount(touched), formatCount(rows)));
    return {};
}

/// Among many rows a value may be cut that is not too long by itself. The rejection has the batch halved.
Result<> checkNothingIsCut(const Ledger& ledger, const Runs& runs)
{
    for (const Run& run : runs) {
        if (const auto cut = std::ranges::find_if(run.row, &Cell::isCut); cut != run.row.end())
            return fail(Kind::Rejected,
                        tr("Its column \"%1\" is too long for the audit to keep a copy: the limit is %2 characters "
                           "(half as many bytes), "
                           "or what the server can send. Shorten it first.")
                            .arg(ledger.table.columns[cut - run.row.begin()].name, formatCount(longestValue)));
    }
    return {};
}

/// Bytes that are not valid text reach us as replacement characters, and a copy with those in it would restore
/// something else.
Result<> checkCopyIsExact(Connection& connection, const LedgerSql& sql, const Run& run)
{
    for (qsizetype index = 0; index < run.row.size(); ++index) {
        const Column& column = sql.ledger().table.columns[index];
        if (!run.row[index].text.contains(QChar::ReplacementCharacter))
            continue;
        const QString same = allOf(
            {hasIdentity(sql, {run.identity}), sql.dialect().isOneOf(sql.column(column.name), {run.row[index].text})});
        if (TRY(connection.query("SELECT 1 FROM " + sql.table() + " WHERE " + same)).isEmpty())
            return fail(
                Kind::Rejected,
                tr("Its column \"%1\" holds bytes that are not valid text, so the audit could not keep an exact copy.")
                    .arg(column.name));
    }
    return {};
}

} // namespace

QString exampleStatements(const LedgerSql& sql, const RepairHeader& header, const QList<Example>& examples, Instant now)
{
    if (examples.isEmpty())
        return {};
    const QList<Row> identities = listOf(examples, [](const Example& example) { return example.run.identity; });
    if (header.action != Action::Undo && examples.first().assignments.isEmpty())
        return repairStatement(sql, header, identities, now);
    const auto statementFor = [&](const Example& example) {
        if (header.action == Action::Import)
            return insertionOf(sql, example.assignments, now).statement();
        if (header.action != Action::Undo)
            return assignStatement(sql, example.assignments, {example.run.identity}, now);
        if (!example.restore)
            return deleteStatement(sql, {example.run.identity});
        return example.current ? restoreStatement(sql, *example.restore, *example.current, example.run.identity)
                               : insertionOf(sql, *example.restore).statement();
    };
    return textsOf(examples, statementFor).join(";\n");
}

Result<> checkRights(const Ledger& ledger, const RepairHeader& header, const WriteRights& rights)
{
    const QString table = ledger.table.name.text();
    if (ledger.table.isView)
        return fail(Kind::Refused, tr("%1 is a view, so its rows cannot be locked and restored exactly. Open the table "
                                      "under it to make repairs.")
                                       .arg(table));
    if (ledger.table.belongsToN8n)
        return fail(
            Kind::Refused,
            tr("%1 is one of n8n's own tables. In its database ledgerdesk changes only Data Tables.").arg(table));
    if (!rights.obstacle.isEmpty())
        return fail(Kind::Refused, rights.obstacle);
    const auto [may, privilege] = header.deletes()                  ? std::pair{rights.mayDelete, "DELETE"}
                                  : header.action == Action::Import ? std::pair{rights.mayInsert, "INSERT"}
                                                                    : std::pair{rights.mayUpdate, "UPDATE"};
    if (header.action != Action::Undo && !may)
        return fail(Kind::Refused, tr("The role %1 has no %2 privilege on %3.").arg(rights.account, privilege, table));
    return {};
}

Result<> changeRows(Connection& connection, const LedgerSql& sql, const Batch& batch, const WriteRights& rights)
{
    const Ledger& ledger = sql.ledger();
    RepairHeader header = batch.header;
    header.account = rights.account;

    return connection.transaction([&]() -> Result<> {
        const Instant now = TRY(connection.now());
        const StandingsQuery holding{Detail::Bounded, true, batch.deletes ? rights.dependents : QList<Dependent>()};
        const QList<Standing> standings = TRY(readStandings(connection, sql, batch.targets, holding, now));
        const QList<Edit> edits = batch.decide(standings, now);
        for (const Standing& standing : standings)
            TRY(checkNothingIsCut(ledger, standing.matches));
        if (edits.isEmpty())
            return {};

        const auto current = [&](const Edit& edit) {
            const Runs& matches = standings[edit.target].matches;
            return matches.isEmpty() ? nullptr : &matches.first();
        };
        // A new row's identity is the server's to give, so it is found again by its key.
        const bool byKey = header.action == Action::Import;
        const auto handle = [&](const RunRef& run) { return byKey ? run.keyCells : run.identity; };
        QList<Row> handles;
        QMap<QString, QList<QStringList>> insertions;
        for (const Edit& edit : edits) {
            handles << handle(batch.targets[edit.target]);
            const Run* run = current(edit);
            if (batch.deletes) {
                TRY(checkCopyIsExact(connection, sql, *run));
            } else if (!run) {
                const Insertion row =
                    edit.restore ? insertionOf(sql, *edit.restore) : insertionOf(sql, edit.assignments, now);
                insertions[row.insert] << row.values;
            } else if (edit.restore) {
                TRY(checkTouched(
                    connection.exec(restoreStatement(sql, *edit.restore, imageOf(ledger, run->row), run->identity)),
                    1));
            } else if (!edit.assignments.isEmpty()) {
                TRY(checkTouched(connection.exec(assignStatement(sql, edit.assignments, handles.last(1), now)), 1));
            }
        }
        for (auto rows = insertions.cbegin(); rows != insertions.cend(); ++rows)
            TRY(checkTouched(connection.insertAll(rows.key(), *rows), rows->size()));
        // Each identity is held and matches one row, so the right total means that each was touched once.
        if (batch.deletes || isJudged(header.action))
            TRY(checkTouched(connection.exec(batch.deletes ? deleteStatement(sql, handles)
                                                           : repairStatement(sql, header, handles, now)),
                             edits.size()));

        const auto lookedUpAs = [&](const RunRef& run) {
            return byKey ? Row{Cell::ofText(joinKey(run.keyCells))} : run.identity;
        };
        const QString where =
            byKey ? sql.dialect().isAmong(sql.columns(ledger.mapping.key), handles) : hasIdentity(sql, handles);
        const Runs reread = TRY(RunReader(sql, {Detail::Bounded, batch.targets.size()}, now)
                                    .all(connection, sql.table() + " WHERE " + where));
        TRY(checkNothingIsCut(ledger, reread));
        QHash<Row, Run> changed;
        for (const Run& run : reread)
            changed.insert(lookedUpAs(refOf(run)), run);
        AuditEntries entries;
        for (const Edit& edit : edits) {
            const auto found = changed.constFind(lookedUpAs(batch.targets[edit.target]));
            const std::optional<Run> after = found == changed.cend() ? std::nullopt : std::optional(*found);
            if (after.has_value() == batch.deletes)
                return fail(Kind::Rejected, tr("The row did not end up as intended; a trigger may stand in the way."));
            TRY(batch.verify(edit, after, now));
            entries << auditEntryOf(ledger, header, edit, current(edit), after ? &*after : nullptr, now);
        }
        return AuditTable(connection, ledger.table).append(entries);
    });
}

} // namespace ledgerdesk
