#include "core/store/sql_changes.h"

#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/store/audit_table.h"
#include "core/store/run_reader.h"
#include "core/store/sql_standings.h"

#include <QDeadlineTimer>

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

/// One batch, inside its transaction.
class BatchChange {
public:
    BatchChange(Connection& connection, const LedgerSql& sql, const Batch& batch)
        : m_connection(connection), m_sql(sql), m_ledger(sql.ledger()), m_batch(batch),
          m_audit(connection, m_ledger.table)
    {
    }

    Result<> run(const WriteRights& rights)
    {
        const bool undoes = m_batch.header.action == Action::Undo;
        m_held.now = TRY(m_connection.now());
        m_held.standings = TRY(holdStandings(m_connection, m_sql, m_batch, rights, m_held.now));
        if (undoes)
            m_held.history = TRY(m_audit.read(m_batch.historyQuery()));
        m_edits = m_batch.decide(m_held);
        for (const Standing& standing : std::as_const(m_held.standings))
            TRY(checkNothingIsCut(standing.matches));
        if (m_edits.isEmpty())
            return {};
        TRY(write());
        // A row that was gone could not be held, so its key may have been claimed and repaired just now.
        if (undoes && TRY(m_audit.read(m_batch.historyQuery())).size() != m_held.history.size())
            return fail(Kind::Busy, tr("Someone else is repairing these keys."));
        RepairHeader header = m_batch.header;
        header.account = rights.account;
        return m_audit.append(TRY(verifiedEntries(header)));
    }

private:
    const Run* before(const Edit& edit) const
    {
        const Runs& matches = m_held.standings[edit.target].matches;
        return matches.isEmpty() || edit.renumbered ? nullptr : &matches.first();
    }

    /// Its identity is the server's to give, so it is found again by its key.
    bool isNewRow(const Edit& edit) const { return edit.renumbered || m_batch.header.action == Action::Import; }

    /// Among many rows a value may be cut that is not too long by itself. The rejection has the batch halved.
    Result<> checkNothingIsCut(const Runs& runs) const
    {
        const auto cut = std::ranges::find_if(runs, &Run::isCut);
        return cut == runs.end() ? Result<>() : fail(Kind::Rejected, whyCutShort(m_ledger, *cut));
    }

    Result<> write()
    {
        if (m_batch.deletes || isJudged(m_batch.header.action)) {
            const QList<Row> identities =
                listOf(m_edits, [&](const Edit& edit) { return m_batch.targets[edit.target].identity; });
            // Each identity is held and matches one row, so the right total means that each was touched once.
            return checkTouched(m_connection.exec(m_batch.deletes
                                                      ? deleteStatement(m_sql, identities)
                                                      : repairStatement(m_sql, m_batch.header, identities, m_held.now)),
                                m_edits.size());
        }
        // New numbers come last, so that none takes the id of a row that is still to come back.
        QMap<std::pair<bool, QString>, QList<QStringList>> insertions;
        for (const Edit& edit : std::as_const(m_edits)) {
            const Run* run = before(edit);
            if (!run) {
                const Insertion row =
                    edit.restore ? insertionOf(m_sql, *edit.restore) : insertionOf(m_sql, edit.assignments, m_held.now);
                insertions[{edit.renumbered, row.insert}] << row.values;
                continue;
            }
            TRY(checkTouched(
                m_connection.exec(
                    edit.restore ? restoreStatement(m_sql, *edit.restore, imageOf(m_ledger, run->row), run->identity)
                                 : assignStatement(m_sql, edit.assignments, {run->identity}, m_held.now)),
                1));
        }
        for (const auto& [kind, rows] : insertions.asKeyValueRange())
            TRY(checkTouched(m_connection.insertAll(kind.second, rows), rows.size()));
        return {};
    }

    Result<AuditEntries> verifiedEntries(const RepairHeader& header)
    {
        QList<Row> identities;
        QList<RunRef> newRows;
        QSet<Row> known;
        for (const Edit& edit : std::as_const(m_edits)) {
            if (!isNewRow(edit)) {
                identities << m_batch.targets[edit.target].identity;
                continue;
            }
            newRows << m_batch.targets[edit.target];
            known += setOf(m_held.standings[edit.target].siblings, &Run::identity);
        }
        known += setOf(identities);
        const QString where =
            anyOf({hasIdentity(m_sql, identities), newRows.isEmpty() ? QString() : hasKeyOf(m_sql, newRows)});
        const Runs reread = TRY(RunReader(m_sql, {Detail::Bounded, m_batch.targets.size()}, m_held.now)
                                    .all(m_connection, m_sql.table() + " WHERE " + where));
        TRY(checkNothingIsCut(reread));
        QHash<Row, const Run*> byIdentity;
        QMultiHash<QString, const Run*> added;
        for (const Run& run : reread | std::views::reverse) {
            if (known.contains(run.identity))
                byIdentity.insert(run.identity, &run);
            else
                added.insert(run.key(), &run);
        }

        AuditEntries entries;
        for (const Edit& edit : std::as_const(m_edits)) {
            const RunRef& target = m_batch.targets[edit.target];
            const Run* after =
                isNewRow(edit) ? added.take(joinKey(target.keyCells)) : byIdentity.value(target.identity);
            if ((after != nullptr) == m_batch.deletes)
                return fail(Kind::Rejected, tr("The row did not end up as intended; a trigger may stand in the way."));
            TRY(m_batch.verify(edit, after ? std::optional(*after) : std::nullopt, m_held.now));
            entries << auditEntryOf(m_ledger, header, edit, before(edit), after, m_held.now);
        }
        return entries;
    }

    Connection& m_connection;
    const LedgerSql& m_sql;
    const Ledger& m_ledger;
    const Batch& m_batch;
    AuditTable m_audit;
    Held m_held;
    QList<Edit> m_edits;
};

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
    if (header.deletes() && !rights.grantToSeeDependents.isEmpty())
        return fail(Kind::Refused,
                    tr("A delete could cascade into a table that the server hides from %1. To show that none does, an "
                       "administrator must run this, which gives no right to read or change any row:\n\n%2")
                        .arg(rights.account, rights.grantToSeeDependents));
    return {};
}

Result<> changeRows(Connection& connection, const LedgerSql& sql, const Batch& batch, const WriteRights& rights)
{
    // Only a unique key would by itself keep a row from coming back beside a claim that is not yet committed.
    const Ledger& ledger = sql.ledger();
    const bool bringsBack =
        batch.header.action == Action::Import || (batch.header.action == Action::Undo && !batch.deletes);
    const QString exclusion = bringsBack && !ledger.table.isUnique(ledger.mapping.key)
                                  ? sql.dialect().excludeNewRows(ledger.table.name, hasKeyOf(sql, batch.targets))
                                  : QString();
    bool excluded = exclusion.isEmpty();
    const auto change = [&]() -> Result<> {
        if (!exclusion.isEmpty())
            TRY(connection.exec(exclusion));
        excluded = true;
        return BatchChange(connection, sql, batch).run(rights);
    };
    // Losing a deadlock with another operator costs nobody anything, where waiting again would hold up the workers.
    for (const QDeadlineTimer patience(500ms);;) {
        Result<> changed = connection.transaction(change, exclusion.isEmpty() ? Locks::Rows : Locks::Gaps);
        if (changed || excluded || changed.error().kind != Kind::Busy || patience.hasExpired())
            return changed;
    }
}

} // namespace ledgerdesk
