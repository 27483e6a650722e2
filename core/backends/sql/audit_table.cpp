#include "core/backends/sql/audit_table.h"

#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/model/run.h"
#include "core/store/audit_record.h"

namespace ledgerdesk {

namespace {

using Kind = Error::Kind;

OwnTable auditLayout(const TableName& name)
{
    using namespace audit;
    QList<OwnTable::Field> fields =
        listOf(auditColumns(), [](const QString& column) { return OwnTable::Field{column}; });
    for (const Place place : {Format, Number, Forced, ThresholdSeconds, UndoesNumber})
        fields[place].type = OwnTable::Type::Integer;
    for (const Place place : {Repair, At, ActionName, Method, Undoes})
        fields[place].type = OwnTable::Type::Name;
    return {name,
            fields,
            // The second stops two operators from undoing the same change at once. The third is the order of reading.
            {"PRIMARY KEY (repair_id, entry)", "UNIQUE (undoes_repair, undoes_entry)",
             "UNIQUE (repaired_at, repair_id, entry)"},
            "bare_key",
            "SELECT, INSERT"};
}

} // namespace

AuditTable::AuditTable(Connection& connection, const Table& ledger, const QList<Table>& known)
    : m_connection(connection), m_ledger(ledger), m_name(companionOf(ledger.name, "audit")),
      m_mayExist(std::ranges::contains(known, m_name, &Table::name))
{
}

Result<> AuditTable::ensure()
{
    const Catalogue& catalogue = m_connection.catalogue();
    if (TRY(catalogue.exists(m_connection, m_name)))
        return {};
    const Script script = TRY(catalogue.createPrivate(m_connection, m_ledger, auditLayout(m_name)));
    const Result<> created = m_connection.transaction([&] { return m_connection.execAll(script.required); });
    if (created) {
        for (const QString& statement : script.optional)
            (void)m_connection.exec(statement);
        return {};
    }
    if (TRY(catalogue.exists(m_connection, m_name))) // Another operator was first.
        return {};
    if (created.error().kind != Kind::Denied)
        return fail(
            tr("Nothing was changed, because the audit table could not be created. %1").arg(created.error().message));
    return fail(
        Kind::Refused,
        tr("Nothing was changed, because the audit table could not be created. %1\nAn administrator must run:\n\n%2")
            .arg(created.error().message, (script.required + script.optional).join(";\n") + ';'));
}

Error AuditTable::withAdvice(const Error& error, const QString& account) const
{
    if (error.kind != Kind::Denied)
        return {error.kind == Kind::Missing ? Kind::Failed : error.kind, error.message};
    const Dialect& sql = m_connection.dialect();
    return {Kind::Refused, tr("This role may not use the audit table, and nothing is changed without it. %1\nAn "
                              "administrator must run:\n\n%2")
                               .arg(error.message, "GRANT SELECT, INSERT ON " + sql.table(m_name) + " TO " +
                                                       sql.account(account) + ';')};
}

Result<> AuditTable::append(const AuditEntries& entries)
{
    const Dialect& sql = m_connection.dialect();
    QList<QStringList> rows;
    for (const AuditEntry& entry : entries)
        rows << textsOf(cellsOf(entry), [&](const Cell& cell) { return sql.literal(ColumnType::Text, cell); });
    const Result<qint64> written =
        m_connection.insertAll("INSERT INTO " + sql.table(m_name) + " (" + auditColumns().join(", ") + ')', rows);
    if (!written)
        return fail(withAdvice(written.error(), entries.first().repair.account));
    if (*written != entries.size())
        return fail(tr("The audit table did not take its rows, so the change was rolled back."));
    return {};
}

Result<AuditEntries> AuditTable::read(const AuditQuery& query)
{
    const Catalogue& catalogue = m_connection.catalogue();
    m_mayExist = m_mayExist || catalogue.hidesForbiddenTables() || TRY(catalogue.exists(m_connection, m_name));
    if (!m_mayExist)
        return AuditEntries();
    const Dialect& sql = m_connection.dialect();
    const auto text = [](const QString& column) { return Term{"a." + column, ColumnType::Text}; };
    QStringList conditions;
    if (!query.repair.isEmpty())
        conditions << sql.isOneOf(text("repair_id"), {query.repair});
    if (!query.actions.isEmpty())
        conditions << sql.isOneOf(text("action"), textsOf(query.actions, nameOf<Action>));
    if (!query.numbers.isEmpty())
        conditions << "a.entry IN (" +
                          textsOf(query.numbers, [](qint64 number) { return QString::number(number); }).join(", ") +
                          ')';
    if (!query.keys.isEmpty()) {
        const QStringList whole = query.keys.filter(keySeparator);
        conditions << anyOf({sql.isOneOf(text("bare_key"), query.keys),
                             whole.isEmpty() ? QString() : sql.isOneOf(text("run_key"), whole)});
    }
    if (!query.search.isEmpty())
        conditions << anyOf(textsOf(QStringList{"run_key", "reason", "operator", "workflow", "repair_id"},
                                    [&](const QString& column) { return sql.contains(text(column), query.search); }));
    if (query.since)
        conditions << "a.repaired_at >= " + sql.text(auditTime(*query.since));
    if (query.until)
        conditions << "a.repaired_at < " + sql.text(auditTime(*query.until));
    // A repair's entries are numbered in the order of their making, and its key has them in that order.
    const bool isOfOneRepair = !query.repair.isEmpty();
    if (query.after && isOfOneRepair)
        conditions << "a.entry < " + QString::number(query.after->number);
    else if (query.after)
        conditions << QString("a.repaired_at <= %1 AND (a.repaired_at, a.repair_id, a.entry) < (%1, %2, %3)")
                          .arg(sql.text(auditTime(query.after->at)), sql.text(query.after->repair.id),
                               QString::number(query.after->number));

    QStringList selected = textsOf(auditColumns(), [](const QString& column) { return "a." + column; });
    const QString size =
        QString("coalesce(%1, 0) + coalesce(%2, 0)").arg(sql.length("a.row_before"), sql.length("a.row_after"));
    for (const audit::Place snapshot : {audit::Before, audit::After}) {
        if (!query.withSnapshots)
            selected[snapshot] = "NULL";
        else if (query.longestSnapshots < AuditQuery().longestSnapshots)
            selected[snapshot] = QString("CASE WHEN %1 <= %2 THEN %3 END")
                                     .arg(size, QString::number(query.longestSnapshots), selected[snapshot]);
    }
    selected << "(SELECT u.repair_id FROM " + sql.table(m_name) +
                    " u WHERE u.undoes_repair = a.repair_id AND u.undoes_entry = a.entry)"
             << (query.withSnapshots ? size : "0");
    // Just after a large repair the planner takes the audit to be small, and would sort it all for each page.
    const bool readsOn = query.after && query.keys.isEmpty() && query.search.isEmpty();
    const Result<QList<Row>> rows =
        m_connection.query((readsOn ? sql.groupingPreamble(true) : QString()) + "SELECT " + selected.join(", ") +
                           " FROM " + sql.table(m_name) + " a WHERE " + allOf(conditions) +
                           (isOfOneRepair ? " ORDER BY" : " ORDER BY a.repaired_at DESC, a.repair_id DESC,") +
                           " a.entry DESC LIMIT " + QString::number(query.limit));
    if (!rows && rows.error().kind == Kind::Missing)
        return AuditEntries();
    if (!rows && rows.error().kind == Kind::Denied)
        return fail(Kind::Denied,
                    tr("This role may not read the audit table, %1. %2").arg(m_name.text(), rows.error().message));
    AuditEntries entries;
    for (const Row& row : TRY(rows)) {
        entries << TRY(entryOf(row));
        entries.last().size = row.last().integer();
    }
    return entries;
}

QStringList AuditTable::rewrittenKeys(qint64 limit)
{
    const Result<QList<Row>> rows = m_connection.query("SELECT bare_key FROM " + m_connection.dialect().table(m_name) +
                                                       " WHERE row_before IS NOT NULL AND row_after IS NOT NULL "
                                                       "ORDER BY repaired_at DESC LIMIT " +
                                                       QString::number(limit));
    return textsOf(rows.value_or(QList<Row>()), [](const Row& row) { return row.first().text; });
}

qint64 AuditTable::bytesToAppend(const AuditEntry& entry) const
{
    qint64 bytes = 0;
    for (const Cell& cell : cellsOf(entry))
        bytes += m_connection.dialect().literal(ColumnType::Text, cell).toUtf8().size();
    return bytes;
}

} // namespace ledgerdesk
