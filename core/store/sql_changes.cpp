#include "core/store/sql_changes.h"

#include "core/base/text.h"
#include "core/store/audit_table.h"
#include "core/store/run_reader.h"
#include "core/store/sql_standings.h"

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

std::optional<Rewrite> rewriteOf(const RepairHeader& header)
{
    return rewriteFor(header.action, header.releaseBy.value_or(ReleaseBy::Delete));
}

bool deletes(const RepairHeader& header)
{
    return header.action != Action::Undo && !rewriteOf(header);
}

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

QString repairStatement(const LedgerSql& sql, const RepairHeader& header, const QList<Row>& identities, Instant now)
{
    const QString where = "\nWHERE " + hasIdentity(sql, identities);
    if (deletes(header))
        return "DELETE FROM " + sql.table() + where;
    const QStringList settings =
        textsOf(sql.ledger().mapping.rewrites.value(*rewriteOf(header)), [&](const Assignment& assignment) {
            const Term column = sql.column(assignment.column);
            return column.sql + " = " + sql.dialect().literal(column.type, assignedValue(sql, assignment, now));
        });
    return "UPDATE" + sql.dialect().conflictClause() + ' ' + sql.table() + "\nSET " + settings.join(", ") + where;
}

Result<> checkRights(const Ledger& ledger, const RepairHeader& header, const WriteRights& rights)
{
    const QString table = ledger.table.name.text();
    if (ledger.table.isView)
        return fail(Kind::Refused, tr("%1 is a view, so its rows cannot be locked and restored exactly. Open the table "
                                      "under it to make repairs.")
                                       .arg(table));
    if (!rights.obstacle.isEmpty())
        return fail(Kind::Refused, rights.obstacle);
    if (header.action != Action::Undo && !(deletes(header) ? rights.mayDelete : rights.mayUpdate))
        return fail(Kind::Refused, tr("The role %1 has no %2 privilege on %3.")
                                       .arg(rights.account, deletes(header) ? "DELETE" : "UPDATE", table));
    return {};
}

Result<> changeRows(Connection& connection, const LedgerSql& sql, const Batch& batch, const WriteRights& rights)
{
    const Ledger& ledger = sql.ledger();
    RepairHeader header = batch.header;
    header.account = rights.account;

    return connection.transaction([&]() -> Result<> {
        const Instant now = TRY(readClock(connection));
        const StandingsQuery holding{Detail::Whole, true, deletes(header) ? rights.dependents : QList<Dependent>()};
        const QList<Standing> standings = TRY(readStandings(connection, sql, batch.targets, holding, now));
        const QList<Edit> edits = batch.decide(standings, now);
        if (edits.isEmpty())
            return {};

        const auto current = [&](const Edit& edit) {
            const Runs& matches = standings[edit.target].matches;
            return matches.isEmpty() ? nullptr : &matches.first();
        };
        QList<Row> identities;
        for (const Edit& edit : edits) {
            identities << batch.targets[edit.target].identity;
            if (deletes(header))
                TRY(checkCopyIsExact(connection, sql, *current(edit)));
            if (edit.restore)
                TRY(execExactly(connection, restoreStatement(sql, *edit.restore, current(edit)), 1));
        }
        // Each identity is held and matches one row, so the right total means that each was touched once.
        if (header.action != Action::Undo)
            TRY(execExactly(connection, repairStatement(sql, header, identities, now), edits.size()));

        QHash<Row, Run> changed;
        for (const Run& run : TRY(RunReader(sql, Detail::Whole, now)
                                      .all(connection, sql.table() + " WHERE " + hasIdentity(sql, identities))))
            changed.insert(run.identity, run);
        AuditEntries entries;
        for (const Edit& edit : edits) {
            const auto found = changed.constFind(batch.targets[edit.target].identity);
            const std::optional<Run> after = found == changed.cend() ? std::nullopt : std::optional(*found);
            if (after.has_value() == deletes(header))
                return fail(Kind::Rejected, tr("The row did not end up as intended; a trigger may stand in the way."));
            TRY(batch.verify(edit, after, now));
            const Run* before = current(edit);
            const Run& run = before ? *before : *after;
            entries << AuditEntry{header,
                                  edit.number,
                                  edit.undoesNumber,
                                  now,
                                  run.key(),
                                  run.bareKey(),
                                  run.workflow,
                                  before ? std::optional(imageOf(ledger, before->row)) : std::nullopt,
                                  after ? std::optional(imageOf(ledger, after->row)) : std::nullopt};
        }
        return AuditTable(connection, ledger.table).append(entries);
    });
}

} // namespace ledgerdesk
