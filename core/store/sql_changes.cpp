#include "core/store/sql_changes.h"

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

QString restoreStatement(const LedgerSql& sql, const Image& image, const Run* current)
{
    const Ledger& ledger = sql.ledger();
    const Dialect& dialect = sql.dialect();
    const QStringList identity = ledger.identity();
    QStringList names;
    QStringList values;
    QStringList settings;
    for (const Column& column : ledger.table.columns) {
        if (column.generated || !image.contains(column.name) || (column.hidden && !identity.contains(column.name)))
            continue;
        names << column.name;
        values << dialect.literal(column.type, image[column.name]);
        // Times are set even when they are unchanged, or ON UPDATE would move them.
        const bool isTime = column.type == ColumnType::ZonedTime || column.type == ColumnType::NaiveTime;
        if (current && (isTime || current->row[ledger.table.indexOf(column.name)] != image[column.name]))
            settings << dialect.quote(column.name) + " = " + values.last();
    }
    if (!current)
        return "INSERT" + dialect.conflictClause() + " INTO " + sql.table() + " (" + dialect.quoteAll(names) + ')' +
               dialect.overridingClause() + " VALUES (" + values.join(", ") + ')';
    if (settings.isEmpty())
        settings << sql.column(ledger.mapping.key.last()).sql + " = " + sql.column(ledger.mapping.key.last()).sql;
    return "UPDATE" + dialect.conflictClause() + ' ' + sql.table() + " SET " + settings.join(", ") + " WHERE " +
           hasIdentity(sql, {current->identity});
}

QString deleteStatement(const LedgerSql& sql, const QList<Row>& identities)
{
    return "DELETE FROM " + sql.table() + "\nWHERE " + hasIdentity(sql, identities);
}

/// With no identities, it inserts a row.
QString assignStatement(const LedgerSql& sql, const QList<Assignment>& assignments, const QList<Row>& identities,
                        Instant now)
{
    const Dialect& dialect = sql.dialect();
    const auto name = [&](const Assignment& assignment) { return dialect.quote(assignment.column); };
    const auto value = [&](const Assignment& assignment) {
        return dialect.literal(sql.column(assignment.column).type, assignedValue(sql, assignment, now));
    };
    if (identities.isEmpty())
        return "INSERT" + dialect.conflictClause() + " INTO " + sql.table() + " (" +
               textsOf(assignments, name).join(", ") + ")\nVALUES (" + textsOf(assignments, value).join(", ") + ')';
    return "UPDATE" + dialect.conflictClause() + ' ' + sql.table() + "\nSET " +
           textsOf(assignments,
                   [&](const Assignment& assignment) { return name(assignment) + " = " + value(assignment); })
               .join(", ") +
           "\nWHERE " + hasIdentity(sql, identities);
}

/// The one statement that does what the header says to all these rows.
QString repairStatement(const LedgerSql& sql, const RepairHeader& header, const QList<Row>& identities, Instant now)
{
    return header.deletes() ? deleteStatement(sql, identities)
                            : assignStatement(sql, assignmentsOf(sql.ledger(), header), identities, now);
}

Result<> execExactly(Connection& connection, const QString& statement, qint64 rows)
{
    const qint64 touched = TRY(connection.exec(statement));
    if (touched != rows)
        return fail(
            Kind::Rejected,
            tr("The statement touched %1 rows where %2 were meant; a trigger, rule or policy may stand in the way.")
                .arg(formatCount(touched), formatCount(rows)));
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

Result<Instant> readClock(Connection& connection)
{
    return instantAt(TRY(connection.query("SELECT " + connection.dialect().nowMillis())).first().first().integer());
}

QString exampleStatements(const LedgerSql& sql, const RepairHeader& header, const QList<Example>& examples, Instant now)
{
    if (examples.isEmpty())
        return {};
    QList<Row> identities;
    for (const Example& example : examples)
        identities << example.run.identity;
    if (examples.first().assignments.isEmpty())
        return repairStatement(sql, header, identities, now);
    return textsOf(examples,
                   [&](const Example& example) {
                       return assignStatement(
                           sql, example.assignments,
                           header.action == Action::Import ? QList<Row>() : QList<Row>{example.run.identity}, now);
                   })
        .join(";\n");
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
        const Instant now = TRY(readClock(connection));
        const StandingsQuery holding{Detail::Whole, true, batch.deletes ? rights.dependents : QList<Dependent>()};
        const QList<Standing> standings = TRY(readStandings(connection, sql, batch.targets, holding, now));
        const QList<Edit> edits = batch.decide(standings, now);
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
        for (const Edit& edit : edits) {
            handles << handle(batch.targets[edit.target]);
            if (batch.deletes)
                TRY(checkCopyIsExact(connection, sql, *current(edit)));
            else if (edit.restore)
                TRY(execExactly(connection, restoreStatement(sql, *edit.restore, current(edit)), 1));
            else if (!edit.assignments.isEmpty())
                TRY(execExactly(connection,
                                assignStatement(sql, edit.assignments, byKey ? QList<Row>() : handles.last(1), now),
                                1));
        }
        // Each identity is held and matches one row, so the right total means that each was touched once.
        if (batch.deletes || isJudged(header.action))
            TRY(execExactly(connection,
                            batch.deletes ? deleteStatement(sql, handles) : repairStatement(sql, header, handles, now),
                            edits.size()));

        const auto lookedUpAs = [&](const RunRef& run) {
            return byKey ? Row{Cell::ofText(joinKey(run.keyCells))} : run.identity;
        };
        const QString where =
            byKey ? sql.dialect().isAmong(sql.columns(ledger.mapping.key), handles) : hasIdentity(sql, handles);
        QHash<Row, Run> changed;
        for (const Run& run : TRY(RunReader(sql, Detail::Whole, now).all(connection, sql.table() + " WHERE " + where)))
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
