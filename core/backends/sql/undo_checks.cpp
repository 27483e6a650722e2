#include "core/backends/sql/undo_checks.h"

#include "core/backends/sql/audit_table.h"
#include "core/backends/sql/run_reader.h"
#include "core/base/lists.h"
#include "core/base/text.h"
#include "core/store/changer.h"

#include <ranges>

namespace ledgerdesk {

namespace {

bool isRewritten(const Mapping& mapping, const QString& column)
{
    return std::ranges::any_of(mapping.rewrites, [&](const QList<Assignment>& assignments) {
        return std::ranges::contains(assignments, column, &Assignment::column);
    });
}

} // namespace

Result<QString> UndoChecks::whyNoCopy(const Run& run, std::optional<qint64> longestStatement)
{
    const Ledger& ledger = m_sql.ledger();
    if (run.isCut())
        return whyCutShort(ledger, run);
    for (const auto& [column, cell] : std::views::zip(ledger.table.columns, run.row)) {
        const bool mayBeWrong = (column.type == ColumnType::Enum && !cell.isNull() && cell.text.isEmpty()) ||
                                cell.text.contains(QChar::ReplacementCharacter);
        if (!mayBeWrong || column.generated ||
            (m_purpose == Purpose::Update && !isRewritten(ledger.mapping, column.name)))
            continue;
        if (column.type == ColumnType::Enum && !column.labels.contains(cell.text))
            return tr("Its column \"%1\" holds none of its type's values, which the server would not take back. "
                      "Correct it first.")
                .arg(column.name);
        // Bytes that are not valid text reach us as replacement characters.
        if (TRY(thoseWhere({run.identity}, m_sql.dialect().isOneOf(m_sql.column(column.name), {cell.text}))).isEmpty())
            return tr("Its column \"%1\" holds bytes that are not valid text, so the audit could not keep an exact "
                      "copy.")
                .arg(column.name);
    }

    constexpr qint64 roomForHeader = 32'000;
    constexpr qint64 mostBytesForCharacter = 32; // Escaped, then as hex, in both snapshots.

    if (!longestStatement || charactersIn(run.row) * mostBytesForCharacter + roomForHeader < *longestStatement)
        return QString();
    const AuditEntry entry = auditEntryOf(ledger, {}, {}, &run, m_purpose == Purpose::Delete ? nullptr : &run, m_now);
    if (AuditTable(m_connection, ledger.table).bytesToAppend(entry) + roomForHeader < *longestStatement)
        return QString();
    return tr("Its copy for the audit would pass the %1 bytes that a statement may have (on MySQL, "
              "max_allowed_packet).")
        .arg(formatCount(*longestStatement));
}

Result<> UndoChecks::checkCopies(QList<CurrentRun>& currentRuns)
{
    if (!changesRows())
        return {};
    const std::optional<qint64> longestStatement = TRY(m_connection.info()).longestStatement;
    for (CurrentRun& current : currentRuns) {
        if (current.matches.size() == 1 && !current.locked)
            current.whyNoUndo = TRY(whyNoCopy(current.matches.first(), longestStatement));
    }
    return {};
}

QString UndoChecks::hasRowIn(const ForeignKey& key) const
{
    const Dialect& dialect = m_sql.dialect();
    QStringList joins;
    for (const auto& [other, own] : std::views::zip(key.columns, key.ledgerColumns))
        joins << "ld_other." + dialect.quote(other) + " = " + m_sql.table() + '.' + dialect.quote(own);
    return "EXISTS (SELECT 1 FROM " + dialect.table(key.table) + " ld_other WHERE " + allOf(joins) + ')';
}

Result<QSet<Row>> UndoChecks::thoseWhere(const QList<Row>& identities, const QString& condition)
{
    const QString rows = m_sql.table() + " WHERE " + allOf({hasIdentity(m_sql, identities), condition});
    return setOf(TRY(RunReader(m_sql, {Detail::Brief}, m_now).all(m_connection, rows)), &Run::identity);
}

Result<> UndoChecks::checkConstraints(QList<CurrentRun>& currentRuns)
{
    QMap<QString, QString> violations; // Each condition, and what it means.
    for (const QString& check : m_rights.checks)
        violations["NOT (" + check + ')'] =
            tr("The row fails the table's check %1, so the server would not take it back. Correct it first.")
                .arg(elided(check.simplified(), 100));
    for (const ForeignKey& parent : m_purpose == Purpose::Delete ? m_rights.parents : QList<ForeignKey>()) {
        const QStringList given = textsOf(parent.ledgerColumns, [&](const QString& column) {
            return m_sql.dialect().quote(column) + " IS NOT NULL";
        });
        violations[allOf(given + QStringList("NOT " + hasRowIn(parent)))] =
            tr("The row refers to one that %1 lacks, so the server would not take it back. Correct it first.")
                .arg(parent.table.text());
    }
    if (!changesRows() || violations.isEmpty())
        return {};
    QList<Row> identities;
    for (const CurrentRun& current : std::as_const(currentRuns))
        identities << listOf(current.matches, &Run::identity);
    if (thoseWhere(identities, anyOf(violations.keys())) == QSet<Row>())
        return {};
    for (const auto& [condition, meaning] : violations.asKeyValueRange()) {
        const Result<QSet<Row>> violating = thoseWhere(identities, condition);
        if (!violating && violating.error().endsAllWork())
            return fail(violating.error());
        for (CurrentRun& current : currentRuns) {
            if (violating && !current.matches.isEmpty() && violating->contains(current.matches.first().identity))
                current.whyNoUndo = meaning;
        }
    }
    return {};
}

Result<> UndoChecks::findDependents(const QList<RunRef>& runs, QList<CurrentRun>& currentRuns)
{
    if (m_purpose != Purpose::Delete && m_purpose != Purpose::Restore)
        return {};
    QStringList reaches(m_rights.grantToSeeDependents.isEmpty() ? QString() : allOf({}));
    QList<ForeignKey> keys = m_rights.dependents;
    keys.removeIf([this](const ForeignKey& key) { return !key.cascades && m_purpose == Purpose::Delete; });
    reaches << textsOf(keys, [this](const ForeignKey& key) { return hasRowIn(key); });
    reaches.removeAll(QString());
    QList<Row> identities;
    for (const auto& [run, current] : std::views::zip(runs, currentRuns)) {
        if (!current.matches.isEmpty() &&
            (m_purpose == Purpose::Delete || current.matches.first().keyCells != run.keyCells))
            identities << run.identity;
    }
    if (reaches.isEmpty() || identities.isEmpty())
        return {};
    // Where we may not look, there may be rows.
    const bool hidesRows = std::ranges::any_of(keys, &ForeignKey::hidesRows);
    const Result<QSet<Row>> found = hidesRows ? QSet<Row>() : thoseWhere(identities, anyOf(reaches));
    const bool isHidden = hidesRows || (!found && found.error().kind == Error::Kind::Denied);
    const QSet<Row> parents = isHidden ? setOf(identities) : TRY(found);
    const QString tables = listed(textsOf(keys, [](const ForeignKey& key) { return key.table.text(); }));
    for (const auto& [run, current] : std::views::zip(runs, currentRuns)) {
        if (isHidden && m_purpose == Purpose::Delete)
            current.whyNoUndo = tr("A delete may cascade into another table, and this role cannot see that it does "
                                   "not. It needs SELECT on every row of %1.")
                                    .arg(tables);
        else
            current.hasDependents = parents.contains(run.identity);
    }
    return {};
}

} // namespace ledgerdesk
