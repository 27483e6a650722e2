#include "core/backends/sql/changes.h"

#include "core/backends/sql/audit_table.h"
#include "core/backends/sql/current_runs.h"
#include "core/backends/sql/run_reader.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/model/stored_time.h"

#include <QDeadlineTimer>

#include <ranges>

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

QList<Column> restorableColumns(const Ledger& ledger, const RowSnapshot& snapshot)
{
    QList<Column> columns = ledger.table.columns;
    columns.removeIf([&](const Column& column) {
        return column.generated || !snapshot.contains(column.name) ||
               (column.hidden && !ledger.identity().contains(column.name));
    });
    return columns;
}

Insertion insertionOf(const LedgerSql& sql, const RowSnapshot& snapshot)
{
    const QList<Column> columns = restorableColumns(sql.ledger(), snapshot);
    return {insertInto(sql, textsOf(columns, [](const Column& column) { return column.name; })) +
                sql.dialect().overridingClause(),
            textsOf(columns,
                    [&](const Column& column) { return sql.dialect().literal(column.type, snapshot[column.name]); })};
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

QString restoreStatement(const LedgerSql& sql, const RowSnapshot& snapshot, const RowSnapshot& current,
                         const Row& identity)
{
    QStringList settings;
    for (const Column& column : restorableColumns(sql.ledger(), snapshot)) {
        // Times are set even when they are unchanged, or ON UPDATE would move them.
        const bool isTime = column.type == ColumnType::ZonedTime || column.type == ColumnType::NaiveTime;
        if (isTime || current[column.name] != snapshot[column.name])
            settings << sql.dialect().quote(column.name) + " = " +
                            sql.dialect().literal(column.type, snapshot[column.name]);
    }
    if (const QString key = sql.column(sql.ledger().mapping.key.last()).sql; settings.isEmpty())
        settings << key + " = " + key;
    return updateStatement(sql, settings, {identity});
}

/// The row that the change adds, if it adds one.
std::optional<Insertion> insertionOf(const LedgerSql& sql, const Change& change, Instant now)
{
    if (const auto* insert = std::get_if<InsertRow>(&change))
        return insertionOf(sql, insert->assignments, now);
    const auto* restore = std::get_if<RestoreRow>(&change);
    return restore && restore->replaces.isEmpty() ? std::optional(insertionOf(sql, restore->row)) : std::nullopt;
}

/// The one statement that makes that change to all these rows.
QString statementOf(const LedgerSql& sql, const Change& change, const QList<Row>& identities, Instant now)
{
    if (const std::optional<Insertion> row = insertionOf(sql, change, now))
        return row->statement();
    if (const auto* restore = std::get_if<RestoreRow>(&change))
        return restoreStatement(sql, restore->row, restore->replaces, identities.first());
    const auto* update = std::get_if<UpdateRow>(&change);
    if (!update)
        return "DELETE FROM " + sql.table() + "\nWHERE " + hasIdentity(sql, identities);
    const auto setting = [&](const Assignment& assignment) {
        return sql.dialect().quote(assignment.column) + " = " + assignedLiteral(sql, assignment, now);
    };
    return updateStatement(sql, textsOf(update->assignments, setting), identities);
}

/// Edits or examples, in runs that one statement serves.
template <class Item>
auto alike(const QList<Item>& items)
{
    return items | std::views::chunk_by([](const Item& a, const Item& b) {
               return purposeOf(a.change) <= Purpose::Update && a.change == b.change;
           });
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
        const bool undoes = m_batch.needsHistory();
        m_locked.now = TRY(m_connection.now());
        m_locked.runs = TRY(lockCurrentRuns(m_connection, m_sql, m_batch, rights, m_locked.now));
        if (undoes)
            m_locked.history = TRY(m_audit.read(historyOf(m_batch.targets)));
        m_edits = m_batch.decide(m_locked);
        for (const CurrentRun& current : std::as_const(m_locked.runs))
            TRY(checkNothingIsCut(current.matches));
        if (m_edits.isEmpty())
            return {};
        TRY(write());
        // A row that was gone could not be held, so its key may have been claimed and repaired just now.
        if (undoes && TRY(m_audit.read(historyOf(m_batch.targets))).size() != m_locked.history.size())
            return fail(Kind::Busy, tr("Someone else is repairing these keys."));
        RepairHeader header = m_batch.header;
        header.account = rights.account;
        return m_audit.append(TRY(verifiedEntries(header)));
    }

private:
    /// Its identity is the server's to give, so it is found again by its key.
    static bool isNewRow(const Edit& edit)
    {
        const auto* restore = std::get_if<RestoreRow>(&edit.change);
        return restore ? restore->renumbered : std::holds_alternative<InsertRow>(edit.change);
    }

    const Run* before(const Edit& edit) const
    {
        const Runs& matches = m_locked.runs[edit.target].matches;
        return matches.isEmpty() || isNewRow(edit) ? nullptr : &matches.first();
    }

    /// Among many rows a value may be cut that is not too long by itself. The rejection has the batch halved.
    Result<> checkNothingIsCut(const Runs& runs) const
    {
        const auto cut = std::ranges::find_if(runs, &Run::isCut);
        return cut == runs.end() ? Result<>() : fail(Kind::Rejected, whyCutShort(m_ledger, *cut));
    }

    Result<> write()
    {
        // New numbers come last, so that none takes the id of a row that is still to come back.
        QMap<std::pair<bool, QString>, QList<QStringList>> insertions;
        for (const auto& same : alike(m_edits)) {
            const Edit& first = same.front();
            if (const std::optional<Insertion> row = insertionOf(m_sql, first.change, m_locked.now)) {
                insertions[{isNewRow(first), row->insert}] << row->values;
                continue;
            }
            // Each identity is locked and matches one row, so the right total means that each was touched once.
            const QList<Row> identities =
                listOf(same, [&](const Edit& edit) { return m_batch.targets[edit.target].identity; });
            TRY(checkTouched(m_connection.exec(statementOf(m_sql, first.change, identities, m_locked.now)),
                             identities.size()));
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
            known += setOf(m_locked.runs[edit.target].siblings, &Run::identity);
        }
        known += setOf(identities);
        const QString where =
            anyOf({hasIdentity(m_sql, identities), newRows.isEmpty() ? QString() : hasKeyOf(m_sql, newRows)});
        const Runs reread = TRY(RunReader(m_sql, {Detail::Bounded, m_batch.targets.size()}, m_locked.now)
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
            if ((after != nullptr) == (m_batch.purpose == Purpose::Delete))
                return fail(Kind::Rejected, tr("The row did not end up as intended; a trigger may stand in the way."));
            if (after)
                TRY(m_batch.verify(edit, *after, m_locked.now));
            entries << auditEntryOf(m_ledger, header, edit, before(edit), after, m_locked.now);
        }
        return entries;
    }

    Connection& m_connection;
    const LedgerSql& m_sql;
    const Ledger& m_ledger;
    const Batch& m_batch;
    AuditTable m_audit;
    LockedRows m_locked;
    QList<Edit> m_edits;
};

} // namespace

QString exampleStatements(const LedgerSql& sql, const QList<Example>& examples, Instant now)
{
    QStringList statements;
    for (const auto& same : alike(examples))
        statements << statementOf(sql, same.front().change,
                                  listOf(same, [](const Example& example) { return example.run.identity; }), now);
    return statements.join(";\n");
}

Result<> checkRights(const Ledger& ledger, Purpose purpose, const WriteRights& rights)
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
    for (const auto& [needer, may, privilege] : {std::tuple{Purpose::Delete, rights.mayDelete, "DELETE"},
                                                 {Purpose::Insert, rights.mayInsert, "INSERT"},
                                                 {Purpose::Update, rights.mayUpdate, "UPDATE"}}) {
        if (purpose == needer && !may)
            return fail(Kind::Refused,
                        tr("The role %1 has no %2 privilege on %3.").arg(rights.account, privilege, table));
    }
    if (purpose == Purpose::Delete && !rights.grantToSeeDependents.isEmpty())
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
    const bool bringsBack = batch.purpose == Purpose::Insert || batch.purpose == Purpose::Restore;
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
